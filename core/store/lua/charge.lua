-- Adds to a set of counters: to all of them, or to none if any would pass its limit.
-- KEYS[1]: a receipt, by which a retried request is charged once. The other keys are hashes of counters.
-- ARGV[1]: seconds to keep the receipt, or 0 for none.
-- ARGV[2]: JSON, for each hash [seconds that it lasts, [[field, cost, limit, only if this key is new or 0], ...]].
-- Returns nothing, or the hash and the counter that is full (both from 1) and the seconds until it is emptied.
local call = redis.call
if call('EXISTS', KEYS[1]) == 1 then return end

local due = {}
for at, hash in ipairs(cjson.decode(ARGV[2])) do
  local key = KEYS[at + 1]
  due[at] = {seconds = hash[1]}
  for place, counter in ipairs(hash[2]) do
    local field, cost, limit, only_if_new = counter[1], counter[2], counter[3], counter[4]
    if only_if_new == 0 or call('EXISTS', KEYS[only_if_new + 1]) == 0 then
      if (call('HGET', key, field) or 0) + cost > limit then return {at, place, call('TTL', key)} end
      table.insert(due[at], counter)
    end
  end
end

for at, counters in ipairs(due) do
  local key = KEYS[at + 1]
  for _, counter in ipairs(counters) do call('HINCRBY', key, counter[1], string.format('%d', counter[2])) end
  if call('TTL', key) == -1 then call('EXPIRE', key, string.format('%d', counters.seconds)) end
end
if ARGV[1] ~= '0' then call('SET', KEYS[1], 1, 'EX', ARGV[1]) end
