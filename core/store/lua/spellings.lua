-- Reads how some words were written.
-- KEYS[1]: the model's words. ARGV: the prefix of its spelling keys, then the headwords.
-- Returns JSON: for each headword, the word's count, then its commonest other forms with theirs.
local found = {}
for i = 2, #ARGV do
  local ranking, forms = redis.call('ZRANGE', ARGV[1] .. ARGV[i], '0', '3', 'WITHSCORES'), {}
  for j = 1, #ranking, 2 do forms[#forms + 1] = {ranking[j], -ranking[j + 1]} end
  found[ARGV[i]] = {0 - (redis.call('ZSCORE', KEYS[1], ARGV[i]) or 0), forms[1] and forms}
end
return cjson.encode(found)
