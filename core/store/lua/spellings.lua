-- Reads how some words were written.
-- KEYS[1]: the model's words. ARGV: the prefix of its spelling keys, then the slots.
-- Returns JSON: for each slot that has other forms, the word's count and the commonest forms with theirs.
local found = {}
for i = 2, #ARGV do
  local ranking = redis.call('ZRANGE', ARGV[1] .. ARGV[i], 0, 3, 'WITHSCORES')
  if #ranking > 0 then
    local forms = {}
    for j = 1, #ranking, 2 do forms[j / 2 + 0.5] = {ranking[j], -ranking[j + 1]} end
    found[#found + 1] = {ARGV[i], 0 - (redis.call('ZSCORE', KEYS[1], ARGV[i]) or 0), forms}
  end
end
return #found > 0 and cjson.encode(found) or '[]'
