molen.on('dawn', () => molen.setState({ signedAt: molen.tick }));
