// Half a surrogate pair survives, whether it is escaped or not.
for (const text of ['\ud83e', 'a\udd8a\ud83e', '🦊\ufffd\ud83e', '\\ud83e', '힣']) {
  same(JSON.parse(JSON.stringify(text)), text);
  same(Object.entries(JSON.parse(JSON.stringify({ [text]: [text] }), (_, v) => v)), [[text, [text]]]);
}
same(JSON.parse('"\ud83e"').charCodeAt(0), 0xd83e);
same(JSON.parse('"\\uD83E\udd8a"'), '🦊');

const parsed = JSON.parse(' { "b" : "\\ud800" , "1": [1e400, -0, null, true, {}, []], "__proto_\\u005f": 2, "\\ud800": 3, "\\ud801": 4, "b": 5 } ');
same(Object.keys(parsed).join(), '1,b,__proto__,\ud800,\ud801');
same([parsed.b, parsed[1][0] === Infinity, Object.is(parsed[1][1], -0), parsed[1].slice(2)], [5, true, true, [null, true, {}, []]]);
throws(() => JSON.parse('["\\ud800",]'), /trailing commas/);
