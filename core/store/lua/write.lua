-- Stores and removes sentences, together with their counts.
-- KEYS[1]: the model's totals. ARGV[1]: JSON, from encode_write in writes.py.
-- Returns {"ok", first new id}, or {why nothing was done}.
local call = redis.call
local write = cjson.decode(ARGV[1])
local keys = write.keys

local function page(id)
  return keys.sentences .. math.floor(id / write.page_size)
end

if call('EXISTS', KEYS[1]) == 0 then return {'gone'} end

local ledger = write.ledger
if ledger then
  local state = call('HMGET', ledger.key, 'done', 'fingerprint', ledger.offset, 'closed')
  if state[4] then return {'closed'} end
  if state[2] and state[2] ~= ledger.fingerprint then return {'mismatch'} end
  if state[3] then return {'ok', tonumber(state[3])} end
  if tonumber(state[1] or 0) ~= ledger.offset then return {'closed'} end
end

-- The tally was made from these records, so it is right only while they all stand.
for _, old in ipairs(write.removed) do
  if call('HGET', page(old.id), old.id) ~= old.record then return {'changed'} end
end

local changes = {tokens = 0, pairs = 0, runs = 0, repeats = 0, tagged = 0, guarded = 0}

-- Redis would format each number anew, and slowly.
local digits = setmetatable({}, {__index = function(known, number)
  known[number] = string.format('%d', number)
  return known[number]
end})

local function count_in_hash(key, field, by)
  local count = call('HINCRBY', key, field, digits[by])
  if count == 0 then call('HDEL', key, field) end
  return count
end

-- Scores are negative, so that a range gives the most frequent first, and ties in alphabetical order.
local function count_in_ranking(key, member, by)
  local count = -call('ZINCRBY', key, digits[-by], member)
  if count == 0 then call('ZREM', key, member) end
  return count
end

local function count_followers(word, row, sign, predecessors)
  local key, ranked = keys.followers .. word, keys.ranked .. word
  local counts, new = {}, 0
  for follower, by in pairs(row) do
    local count = count_in_hash(key, follower, sign * by)
    counts[follower] = count
    if count == 0 or count == sign * by then
      new = new + sign
      predecessors[follower] = (predecessors[follower] or 0) + sign
    end
  end
  if word:byte() > 31 then changes.pairs = changes.pairs + new end
  local size = call('HLEN', key)
  if size <= write.few_followers then
    if size - new > write.few_followers then call('UNLINK', ranked) end
  elseif size - new <= write.few_followers then
    local all = call('HGETALL', key)
    for i = 1, #all, 2 do call('ZADD', ranked, '-' .. all[i + 1], all[i]) end
  else
    local scored = {}
    for follower, count in pairs(counts) do
      if count == 0 then
        call('ZREM', ranked, follower)
      else
        scored[#scored + 1], scored[#scored + 2] = digits[-count], follower
      end
    end
    if #scored > 0 then call('ZADD', ranked, unpack(scored)) end
  end
end

-- A set holds a member once, so a run's repeats are numbered after a tab.
local function count_run(key, run, sign)
  if sign > 0 and call('ZADD', key, '0', run) == 1 then return end
  local repeats = call('ZLEXCOUNT', key, '[' .. run .. '\t', '(' .. run .. '\n')
  if sign > 0 then
    call('ZADD', key, '0', run .. '\t' .. digits[repeats + 1])
  elseif repeats > 0 then
    call('ZREM', key, run .. '\t' .. repeats)
  else
    return call('ZREM', key, run)
  end
  changes.repeats = changes.repeats + sign
end

-- The numbers of a Provenance (see core/ranking/guard.py), by their place in its stored form.
local GUARDED, CONVERSATIONS, AS_DETAIL, FROM_VISITORS, VISITORS = 1, 2, 3, 4, 5

local function count_voices(sentences, sign)
  local due = {}
  local function add(sentence, before, word, is_detail, voice_key, field)
    due[before] = due[before] or {}
    local by = due[before][word] or {0, 0, 0, 0, 0}
    due[before][word] = by
    local times, voices = GUARDED, CONVERSATIONS
    if sentence.is_visitor then times, voices = FROM_VISITORS, VISITORS end
    by[times], by[AS_DETAIL] = by[times] + sign, by[AS_DETAIL] + sign * is_detail
    -- A voice is counted at its first use of a word, and taken off at its last.
    if sentence.voice ~= '' and count_in_hash(voice_key, field, sign) == math.max(sign, 0) then
      by[voices] = by[voices] + sign
    end
  end
  for _, sentence in ipairs(sentences) do
    local words_key, list = keys.voices .. sentence.voice, sentence.pairs
    for at = 1, #list, 4 do
      local before, word, follows_detail, is_detail = unpack(list, at, at + 3)
      add(sentence, '', word, is_detail, words_key, word)
      add(sentence, before, word, math.max(follows_detail, is_detail), words_key .. '+', before .. ' ' .. word)
    end
    changes.tagged = changes.tagged + sign * #list / 4
    if sentence.voice ~= '' and not sentence.is_visitor then changes.guarded = changes.guarded + sign * #list / 4 end
  end
  for before, row in pairs(due) do
    local key = keys.provenance .. before
    for word, by in pairs(row) do
      local old = {(call('HGET', key, word) or ''):match('^(%d+) (%d+) (%d+) (%d+) (%d+)$')}
      for place = 1, #by do by[place] = digits[by[place] + (old[place] or 0)] end
      local new = table.concat(by, ' ')
      if new == '0 0 0 0 0' then call('HDEL', key, word) else call('HSET', key, word, new) end
    end
  end
end

local function count(tally, sign)
  count_voices(tally.vouched, sign)
  for word, by in pairs(tally.words) do
    local total = count_in_ranking(keys.words, word, sign * by)
    if total == 0 then
      call('ZREM', keys.alphabet, word)
    elseif total == sign * by then
      call('ZADD', keys.alphabet, '0', word)
    end
  end
  local predecessors = {}
  for word, row in pairs(tally.followers) do count_followers(word, row, sign, predecessors) end
  for word, by in pairs(predecessors) do
    if by ~= 0 then count_in_ranking(keys.initials .. word:match('^.[\128-\191]*'), word, by) end
  end
  for word, by in pairs(tally.ends) do count_in_hash(keys.ends, word, sign * by) end
  for _, entry in ipairs(tally.spellings) do count_in_ranking(keys.spellings .. entry[1], entry[2], sign * entry[3]) end
  local runs = tally.runs
  for i = 1, #runs, 2 do count_run(keys.runs .. runs[i], runs[i + 1], sign) end
  changes.tokens = changes.tokens + sign * tally.tokens
  changes.runs = changes.runs + sign * #runs / 2
end

-- Removal comes first: a full Redis lets a script go on once it has freed something.
for _, old in ipairs(write.removed) do
  call('HDEL', page(old.id), old.id)
  for _, index in ipairs(old.indexes or {}) do call('ZREM', keys.base .. index, digits[old.id]) end
end
count(write.forgotten, -1)

local first = tonumber(call('HGET', KEYS[1], 'last_id')) + 1
local next_id = first
for _, new in ipairs(write.added) do
  local id = new.id
  if not id then id, next_id = next_id, next_id + 1 end
  call('HSET', page(id), id, new.record)
  for _, index in ipairs(new.indexes or {}) do call('ZADD', keys.base .. index, digits[id], digits[id]) end
  next_id = math.max(next_id, id + 1)
end
count(write.taught, 1)

changes.last_id, changes.sentences, changes.revision = next_id - first, #write.added - #write.removed, 1
local replies_out, replies_in = unpack(write.replies)
changes.replies, changes.reply_revision = replies_in - replies_out, math.min(replies_in + replies_out, 1)
for name, by in pairs(changes) do
  if by ~= 0 then call('HINCRBY', KEYS[1], name, by) end
end
if ledger then
  call('HSET', ledger.key, 'done', ledger.offset + #write.added, 'fingerprint', ledger.fingerprint,
    ledger.offset, first, 'last_id', next_id - 1)
  if ledger.seconds then call('EXPIRE', ledger.key, ledger.seconds) end
end
return {'ok', first}
