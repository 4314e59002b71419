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
  /** The scene's sounds, for a page to play. */
  sounds?: Sound[];
}

export interface Sound {
  name: string;
  /** From the exported page. */
  url: string;
  gain: number;
  /** The types of event that play it, besides `audio.play`. */
  on?: string[];
}

export interface LoadOptions {
  seed?: string | number;
  /** Whose commands the keys make. Default "player". */
  source?: string;
  /** Keep events for `events()`. */
  events?: boolean;
  /** The types of event that frames report, or true for all. */
  frameEvents?: boolean | string[];
  /** How many play at this machine. Default 1. More make a match with no relay, in the seats p1, p2 and so on. */
  localPlayers?: number;
  /** The seats of such a match. Default: as many as there are local players. */
  players?: number;
  /** What scripts see as `molen.match.game`. */
  game?: Json;
}

export interface JoinOptions {
  /** Such as "wss://example.com/play". */
  relay: string;
  room: string;
  /** A ticket, or the relay's token. */
  token?: string;
  /** Default: any that is free. */
  seat?: string;
  /** In place of `seat`: one for each player at this machine. */
  seats?: string[];
  /** How many play at this machine. Default 1, or as many as `seats` names. */
  localPlayers?: number;
  /** What `saveConfirmed()` gave, for the match to start from. */
  save?: string;
  spectator?: boolean;
  /** Has the room keep the seats for five minutes if the connection is lost, and tell `roster()` who is there. */
  keepSeats?: boolean;
  /** From `roster()`, to come back to the same match. If that is gone, joining fails. */
  returnKey?: string;
  /** The tick at which the match is finished. Default: never. */
  end?: number;
  /** Keep events for `events()`. */
  events?: boolean;
  /** The types of event that frames report, or true for all. */
  frameEvents?: boolean | string[];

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

/** One who plays at this machine. Controls go through the scene's `input` block. */
export interface Player {
  /** The source of its commands: in a match its seat. It is "" for a spectator, and until the room has chosen. */
  readonly seat: string;
  key(code: string, down: boolean): void;
  axis(gamepad: Device, axis: number, position: number | null): void;
  button(gamepad: Device, button: number, pressure: number | null): void;
  point(gesture: Gesture): void;
  submit(command: { type: string; payload?: Json }): Command;
}

/** A gamepad's name and number. A browser's `Gamepad` is one. */
export type Device = { id?: string; index: number };

/** What a world and a match have in common. Their controls are those of the first player. */
export interface View {
  /** Those at this machine. */
  readonly players: Player[];
  readonly name: string;
  readonly tickRate: number;
  /** The tick that runs next. */
  readonly tick: number;
  /** The scene's `input.bindings`. */
  readonly bindings: Record<string, string>;
  /** The pointer rules of the scene's `input.emit`. */
  readonly pointerRules: { button: Gesture["button"]; gesture: "click" | "box" | "hold"; command: string }[];
  /** The digests that tell one version of a game from another. */
  readonly identity: Json;

  /** Feeds a `KeyboardEvent.code` through the scene's `input` block. */
  key(code: string, down: boolean): void;
  /** Feeds a click or a drag through the scene's pointer rules. */
  point(gesture: Gesture): void;
  /** Says where a gamepad's axis stands, from -1 to 1. Null puts it at rest. */
  axis(gamepad: Device, axis: number, position: number | null): void;
  /** Says how far a gamepad's button is pressed, from 0 to 1. Null puts it at rest. */
  button(gamepad: Device, button: number, pressure: number | null): void;
  /** Puts every control of every player at rest. */
  releaseAll(): void;

  /** What to draw now. Every call overwrites and returns the same object. */
  readFrame(): Frame;
  /** Has later frames hold a number or a boolean of each entity, such as "health.hp". Returns its index in `fields`. */
  addField(path: string): number;
  /** Has later frames hold the `joints` of figures. */
  addJoints(): void;
  /** Has later frames hold a `stage`, and `joints`. */
  addStage(): void;
  /** Has later frames hold the scene's `hud`, as this machine's players see it. */
  addHud(): void;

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

/** The numbers of one pose: position x, y, z; rotation x, y, z, w; scale x, y, z; and the sum of its flags. */
export const POSE_SIZE: 11;
/** A joint is its position, and its rotation as x, y, z, w. */
export const JOINT_SIZE: 7;
/** The entity has a transform. Otherwise its pose is the identity. */
export const PLACED: 1;
/** It jumped to this place. */
export const TELEPORTED: 2;
/** A rollback may yet show that it never was. */
export const PREDICTED: 4;

/** A handle stands for one entity from the frame in which it appears until it has gone. It is never 0, and never used again. */
export interface Frame {
  /** The tick that runs next. */
  readonly tick: number;
  /** How far the poses are from the tick before towards this one. */
  readonly fraction: number;
  /** Handles, in creation order. Poses and fields are in the same order. */
  readonly entities: Float64Array;
  /** `POSE_SIZE` numbers for each entity. */
  readonly poses: Float32Array;
  /** `JOINT_SIZE` numbers for each joint, in its entity's frame. Empty before `addJoints()`, or with no figure. */
  readonly joints: Float32Array;
  /** Unless it is empty, entity i has the joints from `jointStarts[i]` up to `jointStarts[i + 1]`. */
  readonly jointStarts: Int32Array;
  /** By what `addField` returned. A boolean is 0 or 1, and what an entity lacks is NaN. */
  readonly fields: readonly Float64Array[];
  /** This, `gone` and `events` are since the frame before. */
  readonly appeared: Float64Array;
  readonly gone: Float64Array;
  readonly events: readonly FrameEvent[];
  /** How many were left out, beyond 100,000. */
  readonly droppedEvents: number;
  /** Only after `addStage()`. */
  readonly stage?: Stage;
  /** Only after `addHud()`, and if the scene has one. It is the same object until it shows something else. */
  readonly hud?: Hud;

  /** The handle of the entity with an id, or 0. */
  find(id: string): number;
  id(entity: number): string;
  /** The names of an entity's joints, in their order. */
  jointNames(entity: number): string[];
  /** A component as it is now, or a part of one, such as "label.text". With no path it is all of them. */
  get(entity: number, path?: string): any;
}

/** The next frame uses these objects again. */
export interface FrameEvent {
  readonly type: string;
  readonly tick: number;
  /** The handle of the entity that the payload's member "entity" names, or 0. */
  readonly entity: number;
  /** An event is confirmed at once, or in a match predicted and later confirmed or withdrawn. */
  readonly status: "predicted" | "confirmed" | "withdrawn";
  /** The same each time that it is reported. */
  readonly id: number;
  /** It was not reported before: the moment to play its sound. */
  readonly first: boolean;
  payload(): any;
}

/** A scene's hud, filled in. Its strings are plain text: never put them in as markup. */
export interface Hud {
  title: string;
  goal: string;
  controls?: { keys: string; does: string }[];
  parts?: HudPart[];
  /** In a match it comes only once it is confirmed. */
  ending?: { name: string; result: "win" | "lose" | "over"; text: string; detail: string };
}

export interface HudPart {
  name: string;
  /** Such as "top-left", or "over" for a part that follows an entity. */
  at: string;
  label: string;
  text: string;
  /** "#rrggbb" or "". */
  color: string;
  bar: boolean;
  /** Of the bar, from 0 to 1. */
  fill: number;
  /** For a part about a local player: "You", or the seat where there are several. */
  mark: string;
  /** The entity that it is over, as an id and as a handle. */
  id?: string;
  entity?: number;
  /** How far up the screen from that, in the world's units. */
  above?: number;
}

/** The scene's camera, and the shapes of renderables, colliders and plugins. */
export interface Stage {
  camera: Omit<StageSet["camera"], "mode">;
  bounds: StageSet["bounds"];
  /** Those that have changed since the frame before. With no parts, an entity is no longer drawn. Entity 0 is the scenery. */
  looks: readonly { entity: number; parts: Part[] }[];
  /** Those of their meshes that nothing used in the frame before. */
  meshes: StageSet["meshes"];
}

/** A shape in its entity's frame, or in that of its `joint`. An upright one ignores the entity's rotation and scale. */
export type Part = Omit<Prop, "id" | "teleport"> & { upright?: boolean; joint?: number };

/** A press and its release, each `[x, y]` in pixels from the picture's top left. */
export interface Gesture {
  button: "left" | "middle" | "right";
  pressed: number[];
  released: number[];
  /** The button is still down, at `released`. For rules with the gesture `hold`. */
  held?: boolean;
  /** The camera, as in `draw()` but without `mode`, and the picture's size in pixels. */
  view: { position: Vec3; target: Vec3; up: Vec3; fov: number; viewHeight: number; width: number; height: number };
}

export interface World extends View {
  /** Queues a command. By default it has the world's source and next seq, and runs in `tick + 1`. */
  submit(command: Pick<Command, "type"> & Partial<Command>): Command;
  /** Submits what the keys have made, and runs ticks: one by default. */
  step(ticks?: number): void;
  /** Lets time pass, and runs the ticks that are due: at most 8 by default, and lag beyond that is dropped. Returns `tick`. */
  advance(seconds: number, maxTicks?: number): number;
  /**
   * Goes to a saved state, also after a fault. If it throws, the world is as it was.
   * With `resync`, the next step tells the world of the controls as they stand now.
   */
  restore(saved: string, options?: { resync?: boolean }): void;
  /** Records from now on. */
  record(): void;
  /** Returns the bytes of a *.mrec file, for `molen replay`. */
  stopRecording(): Uint8Array<ArrayBuffer>;
}

export interface Match extends View {
  submit(command: { type: string; payload?: Json }): Command;
  /**
   * Takes what has arrived, and runs the ticks that are due: at most 32 new ones by default, and the rest in
   * later calls. Call it at least once a tick. An error is final.
   */
  advance(options?: { maxTicks?: number }): MatchStatus;
  /** As `save()`, but of the confirmed tick, so that it holds no prediction. */
  saveConfirmed(): string;
  /** Who is in the room. It needs the option `keepSeats`. */
  roster(): Roster;
  /** Closes the connection without leaving the match, so that the room waits for this player. Call `free()` after it. */
  disconnect(): void;
}

export interface Roster {
  present: string[];
  absent: string[];
  /** Present, and so far behind that the match does not wait for them. */
  lagging: string[];
  /** How many more players the match needs to start. */
  missing: number;
  /** A secret to come back with; "" until the room has admitted this peer. */
  returnKey: string;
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
  meshes: Record<string, { positions: number[]; indices: number[]; colors?: number[]; uvs?: number[] }>;
}

export interface Prop {
  /** Its entity, which may have several. */
  id: string;
  shape: "box" | "sphere" | "cylinder" | "capsule" | "cone" | "mesh";
  /** Of tiles and sprites: an image's address from the page, and after `#` a colour to leave out. */
  texture?: string;
  opacity?: number;
  /** Tiles are painted by layer. Sprites have layer 0, and are painted by `order`. */
  layer?: number;
  order?: number;
  size: Vec3;
  pos: Vec3;
  rot: [number, number, number, number];
  color: string;
  faint?: boolean;
  /** It is one of many small shapes, and may be drawn with few triangles. */
  coarse?: boolean;
  teleport?: boolean;
  mesh?: string;
}
