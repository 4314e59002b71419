// An error that quotes an object with no prototype holds no address.
throws(() => [1].filter(config), /^TypeError: \[object Object\] is not a function$/);
throws(() => Array.from([1], config), /^TypeError: \[object Object\] is not a function$/);
