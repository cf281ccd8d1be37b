-- Adds to a set of counters: to all of them, or to none if any would pass its limit.
-- KEYS[1]: a receipt, by which a retried request is charged once. The other keys are hashes of counters.
-- ARGV: the seconds to keep the receipt, or 0 for none; and a JSON list of charges, which name keys by their place.
-- Returns nothing, or the place of the charge that does not fit (from 0) and the seconds until its counter is emptied.
local call = redis.call
if call('EXISTS', KEYS[1]) == 1 then return end

local due, lasting = {}, {}
for at, charge in ipairs(cjson.decode(ARGV[2])) do
  local key, seconds, field, cost, limit, waived_by = unpack(charge)
  key = KEYS[key]
  if waived_by == 0 or call('EXISTS', KEYS[waived_by]) == 0 then
    if (call('HGET', key, field) or 0) + cost > limit then return {at - 1, call('TTL', key)} end
    due[#due + 1], lasting[key] = {key, field, string.format('%d', cost)}, string.format('%d', seconds)
  end
end

for _, increment in ipairs(due) do call('HINCRBY', unpack(increment)) end
for key, seconds in pairs(lasting) do call('EXPIRE', key, seconds, 'NX') end
if ARGV[1] ~= '0' then call('SET', KEYS[1], 1, 'EX', ARGV[1]) end
