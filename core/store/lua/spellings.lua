-- Reads how some words were written.
-- KEYS: the model's words, and their provenance. ARGV: the prefix of its spelling keys, then the headwords.
-- Returns JSON: for each headword, its count, its provenance, and its commonest other forms with their counts.
local call, found = redis.call, {}
for i = 2, #ARGV do
  local ranking, forms = call('ZRANGE', ARGV[1] .. ARGV[i], '0', '3', 'WITHSCORES'), {}
  for j = 1, #ranking, 2 do forms[#forms + 1] = {ranking[j], -ranking[j + 1]} end
  found[ARGV[i]] = {0 - (call('ZSCORE', KEYS[1], ARGV[i]) or 0), call('HGET', KEYS[2], ARGV[i]) or '', forms[1] and forms}
end
return cjson.encode(found)
