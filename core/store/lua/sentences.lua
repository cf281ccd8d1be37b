-- Reads sentences by their ids.
-- KEYS[1]: the model's totals. ARGV: the prefix of its pages' keys, and "page:id" for each, with spaces between.
-- Returns a JSON list of their records, with null for one that is gone.
local found = {}
for page, id in ARGV[2]:gmatch('(%d+):(%d+)') do found[#found + 1] = redis.call('HGET', ARGV[1] .. page, id) or 'null' end
return '[' .. table.concat(found, ',') .. ']'
