same(String(2n ** 70n), '1180591620717411303424');
throws(() => 2n ** 2, /TypeError/);
