-- Reads the counts of some words, and of the likeliest words after one word and with some prefixes.
-- KEYS: the model's words, its alphabet, and one word's followers as a hash and as a ranking.
-- ARGV[1]: JSON of [words, prefixes, the prefix of the initials' keys, how many to read from each].
-- Returns JSON: counts after that word, and counts in all.
local call = redis.call
local words, prefixes, initials, limit = unpack(cjson.decode(ARGV[1]))

local function add(found)
  for _, word in ipairs(found) do words[#words + 1] = word end
end

add(call('EXISTS', KEYS[4]) == 1 and call('ZRANGE', KEYS[4], '0', 2 * limit) or call('HKEYS', KEYS[3]))
for _, prefix in ipairs(prefixes) do
  add(call('ZRANGE', initials .. prefix, '0', limit))
  add(call('ZRANGEBYLEX', KEYS[2], '[' .. prefix, '(' .. prefix .. '\255', 'LIMIT', '0', limit))
end

-- The empty word keeps each table an object in JSON.
local after, all = {[''] = 0}, {[''] = 0}
if #words > 0 then
  local followed = call('HMGET', KEYS[3], unpack(words))
  for i, score in ipairs(call('ZMSCORE', KEYS[1], unpack(words))) do
    if score then all[words[i]], after[words[i]] = -score, tonumber(followed[i] or nil) end
  end
end
return cjson.encode({after, all})
