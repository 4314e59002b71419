/** Starts a runtime, which can hold any number of worlds. By default molen.wasm lies beside molen.js. */
export function start(options?: { wasm?: WasmSource }): Promise<Molen>;

/** A URL, in Node also a path; or the file's bytes; or the file compiled. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

/** Every call throws an Error with molen's own text if it fails. */
export interface Molen {
  load(game: Game, options?: LoadOptions): World;
  /** Resolves once the room has named its terms, which may be before the match starts. */
  join(game: Game, options: JoinOptions): Promise<Match>;
  /** As `molen replay`, for the fixture at that path among the files. */
  replay(files: Files, fixture: string): Verdict;
  /** As `molen selftest`. */
  selftest(): Verdict;
}

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Components = Record<string, any>;
export type Files = Record<string, string | Uint8Array | { base64: string }>;
export type Verdict = { ok: boolean; text: string };

/** What `molen export` writes as game.json. Paths are keys of `files`. */
export interface Game {
  scene: string;
  files: Files;
  project?: string;
  overlays?: string[];
  seed?: string | number;
  /** Interpret every script, and compile none: slower, with the same results. */
  interpret?: boolean;
}

export interface LoadOptions {
  seed?: string | number;
  /** Whose commands the keys make. Default "player". */
  source?: string;
  /** Keep events for `events()`. */
  events?: boolean;
}

export interface JoinOptions {
  /** Such as "wss://example.com/play". */
  relay: string;
  room: string;
  /** A ticket, or the relay's token. */
  token?: string;
  /** Default: any that is free. */
  seat?: string;
  spectator?: boolean;
  /** The tick at which the match is finished. Default: never. */
  end?: number;
  /** Keep events for `events()`. */
  events?: boolean;

  /** This and the rest count only for whoever opens the room. Default 2. */
  players?: number;
  /** Ticks from giving a command to running it. Default 2. */
  delay?: number;
  /** Ticks to predict. Default 8, or 0 if the game cannot roll back. */
  window?: number;
  seed?: string | number;
  /** What scripts see as `molen.match.game`. */
  game?: Json;
}

/** What a world and a match have in common. */
export interface View {
  readonly name: string;
  readonly tickRate: number;
  /** The tick that runs next. */
  readonly tick: number;
  /** The scene's `input.bindings`. */
  readonly bindings: Record<string, string>;
  /** The pointer rules of the scene's `input.emit`. */
  readonly pointerRules: { button: Gesture["button"]; gesture: "click" | "box"; command: string }[];
  /** The digests that tell one version of a game from another. */
  readonly identity: Json;

  /** Feeds a `KeyboardEvent.code` through the scene's `input` block. */
  key(code: string, down: boolean): void;
  /** Feeds a click or a drag through the scene's pointer rules. */
  point(gesture: Gesture): void;
  releaseAll(): void;

  hash(): string;
  entity(id: string): Components | undefined;
  /** The events since the last call. At most 100,000 wait. */
  events(): GameEvent[];
  /** The whole state, which is also where the next delta starts. */
  keyframe(): Keyframe;
  /** What has changed since the last keyframe or delta. */
  delta(): Delta;
  /** What to draw, without the meshes whose keys are given. */
  draw(have?: string[]): StageSet;
  /** The text of a keyframe file. */
  save(): string;
  /** Gives the memory back, and leaves the room. */
  free(): void;
}

/** A press and its release, each `[x, y]` in pixels from the picture's top left. */
export interface Gesture {
  button: "left" | "middle" | "right";
  pressed: number[];
  released: number[];
  /** The camera, as in `draw()` but without `mode`, and the picture's size in pixels. */
  view: { position: Vec3; target: Vec3; up: Vec3; fov: number; viewHeight: number; width: number; height: number };
}

export interface World extends View {
  /** Queues a command. By default it has the world's source and next seq, and runs in `tick + 1`. */
  submit(command: Pick<Command, "type"> & Partial<Command>): Command;
  /** Submits what the keys have made, and runs ticks: one by default. */
  step(ticks?: number): void;
  /** Goes to a saved state, also after a fault. If it throws, the world is as it was. */
  restore(saved: string): void;
}

export interface Match extends View {
  submit(command: { type: string; payload?: Json }): Command;
  /** Takes what has arrived, and runs the ticks that are due. Call it at least once a tick. An error is final. */
  advance(): MatchStatus;
}

export interface MatchStatus {
  /** "" for a spectator. */
  seat: string;
  seats: number;
  tick: number;
  /** The first tick that may yet turn out otherwise. */
  confirmed: number;
  connected: boolean;
  playing: boolean;
  finished: boolean;
  /** The peers differ, and the room cannot say who is right. */
  disputed: boolean;
  /** How often this peer differed, and took another's state. */
  heals: number;
  rollbacks: number;
  roundTripMs: number;
}

export interface Command {
  type: string;
  payload: Json;
  source: string;
  seq: number;
  tick: number;
}

export interface GameEvent {
  tick: number;
  type: string;
  payload?: any;
  /** In a match, an event is confirmed at once, or predicted and later confirmed or withdrawn. */
  status?: "predicted" | "confirmed" | "withdrawn";
  /** In a match, the same in all that is said of one event. */
  id?: number;
  /** In a match, nothing was said of it before: the moment to play its sound. */
  first?: boolean;
}

/** Molen's keyframe document. */
export interface Keyframe {
  tick: number;
  entities: Record<string, Components>;
  [member: string]: unknown;
}

/** Molen's delta document. */
export interface Delta {
  baseTick: number;
  tick: number;
  spawned: Record<string, Components>;
  changed: Record<string, Components>;
  destroyed: string[];
  removedComponents: Record<string, string[]>;
  [member: string]: unknown;
}

export type Vec3 = [number, number, number];

export interface StageSet {
  /** `fov` is in degrees; `viewHeight` is 0 unless the view is orthographic. */
  camera: { mode: string; position: Vec3; target: Vec3; up: Vec3; fov: number; viewHeight: number };
  bounds: { center: Vec3; radius: number };
  props: Prop[];
  meshes: Record<string, { positions: number[]; indices: number[]; colors?: number[] }>;
}

export interface Prop {
  /** Its entity, which may have several. */
  id: string;
  shape: "box" | "sphere" | "cylinder" | "capsule" | "cone" | "mesh";
  size: Vec3;
  pos: Vec3;
  rot: [number, number, number, number];
  color: string;
  faint?: boolean;
  teleport?: boolean;
  mesh?: string;
}
