-- Reads a bounded part of a model's counts, for one suggestion.
-- KEYS[1]: the model's totals.
-- ARGV[1]: a JSON object (see evidence.py). Besides the `keys` and `limits`, it has:
--   prefix: the half-typed word.
--   contexts: shortest first, each with the buckets of its runs, and of those that go on with the prefix.
--   cached_matches: how many runs match each still shorter context, which the caller has already.
--   skipping: the context for skip-grams, or false.
--   starts: beginnings of words to look up in the vocabulary. cached_words: the words that others were found to have.
--   rows: pairs of a word, and how its followers must begin.
-- Returns an Evidence as JSON (see core/ranking/evidence.py).
local call = redis.call
local request = cjson.decode(ARGV[1])
local keys, limits, prefix, known = request.keys, request.limits, request.prefix, request.cached_words
local head, scan = limits.head, limits.scan

local totals = call('HMGET', KEYS[1], 'tokens', 'pairs', 'repeats', 'revision', 'tagged', 'reply_revision', 'guarded')
local reply = {tokens = tonumber(totals[1] or 0), pairs = tonumber(totals[2] or 0), repeats = tonumber(totals[3] or 0)}
reply.tagged, reply.reply_stamp = tonumber(totals[5] or 0), totals[6] or ''
reply.guarded = tonumber(totals[7] or 0)
reply.stamp = (totals[4] or '') .. ':' .. (totals[1] or '') .. ':' .. (totals[2] or '')
if prefix ~= '' then reply.chinese = call('ZLEXCOUNT', keys.alphabet, '[一', '(ꀀ') > 0 end

-- Runs

local function count_runs(buckets, start)
  local from, to, counts, total = '[' .. start, '(' .. start .. '\255', {}, 0
  for i, bucket in ipairs(buckets) do
    counts[i] = call('ZLEXCOUNT', keys.runs .. bucket, from, to)
    total = total + counts[i]
  end
  return total, counts
end

-- Runs lie in order, so evenly spaced ones show every continuation about as often as it was taught.
local function sample_runs(buckets, start, total, counts)
  local sample, step = {}, math.max(1, total / limits.sample)
  local at = step / 2
  for i, count in ipairs(counts) do
    if at < count then
      local key = keys.runs .. buckets[i]
      -- A short range is cheaper to read whole than to pick from.
      local whole = step < 6 and call('ZRANGEBYLEX', key, '[' .. start, '+', 'LIMIT', '0', count)
      local before = whole or call('ZLEXCOUNT', key, '-', '(' .. start)
      while at < count do
        local rank = whole and math.floor(at) + 1 or string.format('%d', before + at)
        sample[#sample + 1] = whole and whole[rank] or call('ZRANGE', key, rank, rank)[1]
        at = at + step
      end
    end
    at = at - count
  end
  return table.concat(sample, '\n')
end

local function add(name, value)
  reply[name] = reply[name] or {}
  table.insert(reply[name], value)
end

-- Back-off is decided here alone, as asking Python between contexts would cost a round trip each.
-- Longer contexts are read until one has no match. Skip-grams stand in where too few had one.
local matches = request.cached_matches
for _, context in ipairs(request.contexts) do
  local buckets, start = context.with_prefix or context.buckets, context.text .. prefix
  local matched, counts = count_runs(buckets, start)
  if matched == 0 and #matches > 0 then break end
  local is_new = matched > 0 and matched ~= matches[#matches]
  local seen = prefix == '' and matched or count_runs(context.buckets, context.text)
  add('runs', {seen, matched, is_new and sample_runs(buckets, start, matched, counts) or ''})
  if matched == 0 then break end
  table.insert(matches, matched)
end

local skipping = request.skipping
-- Beside guarded text there are none: whether they were read would show that a held-back context had matched.
if skipping and reply.guarded == 0 and #matches < limits.enough_contexts then
  local seen, counts = count_runs(skipping.buckets, skipping.text)
  if seen > 0 then reply.skips = {seen, seen, sample_runs(skipping.buckets, skipping.text, seen, counts)} end
end

-- Words

-- `before` is the word that they follow, or '' for the vocabulary.
local function provenance_of(counts, before)
  local words, found = {}, {}
  for word in pairs(counts) do words[#words + 1] = word end
  local totals = before == '' and call('ZMSCORE', keys.words, unpack(words))
  for i, told in ipairs(call('HMGET', keys.provenance .. before, unpack(words))) do
    local word = words[i]
    if told then found[word] = string.format('%d %s', totals and -(totals[i] or 0) or counts[word], told) end
  end
  return next(found) and found or nil
end

local function words_reply(word, kinds, counts, before)
  local seen = 0 - (call('ZSCORE', keys.words, word) or 0)
  if not next(counts) then return {seen, kinds} end
  return {seen, kinds, counts, reply.tagged > 0 and provenance_of(counts, before) or nil}
end

local function top(key)
  local ranking, counts = call('ZRANGE', key, '0', head - 1, 'WITHSCORES'), {}
  for i = 1, #ranking, 2 do counts[ranking[i]] = -ranking[i + 1] end
  return counts
end

-- The first members of a ranking that begin so.
local function top_with(key, start, depth)
  local ranking, found, first, length = call('ZRANGE', key, '0', depth - 1), {}, start:byte(), #start
  local byte, sub = string.byte, string.sub
  for i = 1, #ranking do
    local word = ranking[i]
    if byte(word) == first and sub(word, 1, length) == start then
      found[#found + 1] = word
      if #found == head then break end
    end
  end
  return found
end

local function extend(words, more)
  for _, word in ipairs(more) do words[#words + 1] = word end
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

local is_complete = {}
for _, start in ipairs(request.starts) do
  if start == '' then
    add('vocabulary', words_reply('', 0, top(keys.words), ''))
  else
    local from, to, letter = '[' .. start, '(' .. start .. '\255', start:match('^.[\128-\191]*')
    local kinds, initial = call('ZLEXCOUNT', keys.alphabet, from, to), keys.initials .. letter
    local words = kinds > head and top_with(initial, start, start == letter and head or scan) or {}
    if kinds > 0 and #words < head / 2 then
      extend(words, call('ZRANGEBYLEX', keys.alphabet, from, to, 'LIMIT', '0', head))
    end
    known[start], is_complete[start] = words, kinds <= head
    add('vocabulary', words_reply(start, kinds, look_up('ZMSCORE', initial, words, -1), ''))
  end
end

for _, row in ipairs(request.rows) do
  local word, start = row[1], row[2]
  local key, counts = keys.followers .. word, {}
  local kinds = call('HLEN', key)
  if is_complete[start] then
    counts = look_up('HMGET', key, known[start], 1)
  elseif kinds <= limits.few_followers then
    local all = call('HGETALL', key)
    for j = 1, #all, 2 do
      if all[j]:sub(1, #start) == start then counts[all[j]] = tonumber(all[j + 1]) end
    end
  elseif start == '' then
    counts = top(keys.ranked .. word)
  else
    local words = top_with(keys.ranked .. word, start, scan)
    extend(words, known[start] or {})
    counts = look_up('HMGET', key, words, 1)
  end
  add('rows', words_reply(word, kinds, counts, word))
end

return cjson.encode(reply)
