-- Reads many indexes at once. Each is a sorted set of ids.
-- KEYS[1]: the model's totals. ARGV: the prefix of the indexes' keys, their names with spaces between, and a number.
-- Returns for each its size if the number is 0, and otherwise that many of its newest ids, as one string.
local found = {}
for name in ARGV[2]:gmatch('%S+') do
  local key = ARGV[1] .. name
  found[#found + 1] = ARGV[3] == '0' and redis.call('ZCARD', key)
    or table.concat(redis.call('ZRANGE', key, '-' .. ARGV[3], '-1'), ' ')
end
return found
