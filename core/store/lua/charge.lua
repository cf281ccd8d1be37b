-- Adds to a set of counters: to all of them, or to none if any would pass its limit.
-- KEYS[1]: a receipt, by which a retried request is charged once. The other keys are hashes of counters.
-- ARGV: the seconds to keep the receipt, or 0 for none; and a JSON list of charges, which name keys by their place.
-- Returns the charges that do not fit: the place of each (from 0), the room left, and the seconds until there is more.
local call = redis.call
if call('EXISTS', KEYS[1]) == 1 then return {} end

local due, lasting, overruns = {}, {}, {}
for at, charge in ipairs(cjson.decode(ARGV[2])) do
  local key, seconds, field, cost, limit, waived_by = unpack(charge)
  key = KEYS[key]
  if waived_by == 0 or call('EXISTS', KEYS[waived_by]) == 0 then
    local room = math.max(limit - (call('HGET', key, field) or 0), 0)
    if cost > room then
      local left = call('TTL', key)
      overruns[#overruns + 1] = {at - 1, room, left > 0 and left or seconds}
    end
    due[#due + 1], lasting[key] = {key, field, string.format('%d', cost)}, string.format('%d', seconds)
  end
end
if #overruns > 0 then return overruns end

for _, increment in ipairs(due) do call('HINCRBY', unpack(increment)) end
for key, seconds in pairs(lasting) do call('EXPIRE', key, seconds, 'NX') end
if ARGV[1] ~= '0' then call('SET', KEYS[1], 1, 'EX', ARGV[1]) end
return {}
