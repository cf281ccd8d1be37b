-- Reads a bounded part of a model's counts, for one suggestion.
-- KEYS[1]: the model's totals. ARGV[1]: JSON of [keys, question, the key of each context's bucket, limits].
-- Returns an Evidence, as JSON (see core/ranking/evidence.py).
local call = redis.call
local keys, question, buckets, limits = unpack(cjson.decode(ARGV[1]))
local sample_size, head, scan, few_followers = unpack(limits)

local function count_of(word)
  return 0 - (call('ZSCORE', keys.words, word) or 0)
end

local function words_reply(seen, kinds, counts)
  return {seen, kinds, next(counts) and counts or nil}
end

local function top(key)
  local ranking, counts = call('ZRANGE', key, '0', head - 1, 'WITHSCORES'), {}
  for i = 1, #ranking, 2 do counts[ranking[i]] = -ranking[i + 1] end
  return counts
end

-- The first members of a ranking that have the prefix.
local function top_with(key, prefix)
  local found, length = {}, #prefix
  for _, word in ipairs(call('ZRANGE', key, '0', scan - 1)) do
    if word:sub(1, length) == prefix then
      found[#found + 1] = word
      if #found == head then break end
    end
  end
  return found
end

local function look_up(command, key, words, sign)
  local counts = {}
  if #words > 0 then
    for i, count in ipairs(call(command, key, unpack(words))) do
      if count then counts[words[i]] = sign * count end
    end
  end
  return counts
end

local totals = call('HMGET', KEYS[1], 'tokens', 'pairs', 'repeats')
local reply = {tokens = tonumber(totals[1] or 0), pairs = tonumber(totals[2] or 0), repeats = tonumber(totals[3] or 0)}

if question.prefix ~= '' then reply.chinese = call('ZLEXCOUNT', keys.alphabet, '[一', '(ꀀ') > 0 end

local function count_runs(key, start)
  return call('ZLEXCOUNT', key, '[' .. start, '(' .. start .. '\255')
end

-- Runs lie in order, so evenly spaced ones show every continuation about as often as it was taught.
local function sample_runs(key, start, matched)
  if matched <= sample_size then
    return table.concat(call('ZRANGEBYLEX', key, '[' .. start, '+', 'LIMIT', '0', matched), '\n')
  end
  local sample, before, step = {}, call('ZLEXCOUNT', key, '-', '(' .. start), matched / sample_size
  for i = 1, sample_size do
    local rank = before + math.floor((i - 0.5) * step)
    sample[i] = call('ZRANGE', key, rank, rank)[1]
  end
  return table.concat(sample, '\n')
end

local runs, prefix, matches = {}, question.prefix, 0
for i, context in ipairs(question.contexts) do
  local key = buckets[i]
  local matched = count_runs(key, context .. prefix)
  if matched == 0 and i > 1 then break end
  local is_new = matched > 0 and (i == 1 or matched ~= runs[i - 1][2])
  local seen = prefix == '' and matched or count_runs(key, context)
  runs[i] = {seen, matched, is_new and sample_runs(key, context .. prefix, matched) or ''}
  if matched == 0 then break end
  matches = i
end
if #runs > 0 then reply.runs = runs end

if question.skipping ~= '' and matches < 2 then
  local key = buckets[#buckets]
  local seen = count_runs(key, question.skipping)
  if seen > 0 then reply.skips = {seen, seen, sample_runs(key, question.skipping, seen)} end
end

local vocabulary, known = {}, {}
for i, prefix in ipairs(question.prefixes) do
  if prefix == '' then
    vocabulary[i] = words_reply(0, 0, top(keys.words))
  else
    local from, to = '[' .. prefix, '(' .. prefix .. '\255'
    local kinds, initial = call('ZLEXCOUNT', keys.alphabet, from, to), keys.initials .. prefix:match('^.[\128-\191]*')
    local words = kinds <= head and call('ZRANGEBYLEX', keys.alphabet, from, to) or top_with(initial, prefix)
    if #words < head / 2 and kinds > head then
      for _, word in ipairs(call('ZRANGEBYLEX', keys.alphabet, from, to, 'LIMIT', '0', head)) do words[#words + 1] = word end
    end
    known[prefix] = words
    vocabulary[i] = words_reply(count_of(prefix), kinds, look_up('ZMSCORE', initial, words, -1))
  end
end
reply.vocabulary = vocabulary

local rows = {}
for i, row in ipairs(question.rows) do
  local word, prefix = row[1], row[2]
  local key, counts = keys.followers .. word, {}
  local kinds = call('HLEN', key)
  if kinds <= few_followers then
    local all, length = call('HGETALL', key), #prefix
    for j = 1, #all, 2 do
      if all[j]:sub(1, length) == prefix then counts[all[j]] = tonumber(all[j + 1]) end
    end
  elseif prefix == '' then
    counts = top(keys.ranked .. word)
  else
    local words = top_with(keys.ranked .. word, prefix)
    for _, known_word in ipairs(known[prefix] or {}) do words[#words + 1] = known_word end
    counts = look_up('HMGET', key, words, 1)
  end
  rows[i] = words_reply(count_of(word), kinds, counts)
end
reply.rows = rows

return cjson.encode(reply)
