// The payloads that one script sends to another. `molen types` cannot know them.

declare namespace Molen {
  interface Events {
    'creep-hit': { entity: string; damage: number; chillTicks: number };
  }
}
