-- Reads the newest ids of some indexes, each as one string, which is far quicker to send and to parse than a list.
-- KEYS: sorted sets of ids. ARGV[1]: how many to read from each.
local found = {}
for at, key in ipairs(KEYS) do found[at] = table.concat(redis.call('ZRANGE', key, '-' .. ARGV[1], '-1'), ' ') end
return found
