// The payloads that one script sends to another. `molen types` cannot know them.

declare namespace Molen {
  interface Events {
    'unit-trained': { unit: string; side: string };
    'unit-killed': { unit: string; by: string };
    'base-razed': { side: string; by: string };
    'match-won': Components['outcome'];
  }
}
