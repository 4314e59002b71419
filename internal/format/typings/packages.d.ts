declare module '@bendyline/molen-schema' {
  export type JsonValue = null | boolean | number | string | JsonValue[] | JsonObject;
  export type JsonObject = { [key: string]: JsonValue };
  export type EntityId = string;
  export type Vec3 = [number, number, number];
  export type Quat = [number, number, number, number];
  export type ComponentMap = { readonly [name: string]: object };

  export interface Command<P = any> {
    readonly kind: 'command';
    readonly seq: number;
    readonly source: string;
    readonly tick: number;
    readonly tickExecuted?: number;
    readonly type: string;
    readonly payload: P;
  }

  /** The scene's document, with its defaults and its scripts' code. */
  export interface SceneManifest {
    readonly name: string;
    readonly seed: string | number;
    readonly tickRate: number;
    readonly [key: string]: any;
  }

  export function deepMergeJson<A, B>(base: A, over: B): A & B;
}

declare module '@bendyline/molen-kernel' {
  import type { Command, ComponentMap, EntityId, Quat, SceneManifest, Vec3 } from '@bendyline/molen-schema';

  export type { Command, ComponentMap, EntityId, JsonObject, JsonValue, Quat, SceneManifest, Vec3 } from '@bendyline/molen-schema';

  type Numbers = readonly number[];
  type Data = { [key: string]: any };

  /** Names a component whose data is a T. */
  export interface ComponentHandle<T = Data> {
    readonly name: string;
    readonly defaults?: () => T;
  }
  type DataOf<H> = H extends { readonly defaults?: () => infer T } ? (unknown extends T ? Data : Readonly<T>) : Data;

  export interface TransformData {
    pos: Vec3;
    rot?: Quat;
    scale?: Vec3;
    teleport?: boolean;
  }
  type Pose = { readonly pos: Numbers; readonly rot?: Numbers; readonly scale?: Numbers };

  export interface RngState {
    readonly algo: 'sfc32';
    readonly state: Numbers;
  }
  export interface Rng {
    /** Returns a number from 0 up to, but not including, 1. */
    next(): number;
    /** Returns an integer from 0 to n - 1. */
    int(n: number): number;
    range(min: number, max: number): number;
    save(): RngState;
  }

  export interface TickContext {
    readonly tick: number;
    readonly dt: number;
    readonly rng: Rng;
  }

  export interface Query<R> extends Iterable<R> {
    ids(): readonly EntityId[];
    count(): number;
    first(): R | undefined;
    without(...handles: ComponentHandle<unknown>[]): Query<R>;
  }

  export type Phase = 'commands' | 'update' | 'physics' | 'late';
  export type System = (world: World, ctx: TickContext) => unknown;
  export type CommandHandler = (world: World, command: Command, ctx: TickContext) => unknown;
  export interface CommandOptions {
    validatePayload?: (payload: any) => { ok: boolean; message?: string };
  }

  export interface World {
    readonly tick: number;
    readonly dt: number;
    readonly tickRate: number;
    readonly rng: Rng;
    readonly seed: string | number;

    /** Spawns with no defaults and no validation. */
    spawnRaw(components: ComponentMap, id?: EntityId): EntityId;
    spawn(components: ComponentMap, options?: { id?: EntityId; validate?: boolean }): EntityId;
    destroy(id: EntityId): void;
    exists(id: EntityId): boolean;
    get<H extends ComponentHandle<unknown>>(id: EntityId, handle: H): DataOf<H> | undefined;
    has(id: EntityId, handle: ComponentHandle<unknown>): boolean;
    remove(id: EntityId, handle: ComponentHandle<unknown>): void;
    set<H extends ComponentHandle<unknown>>(id: EntityId, handle: H, data: DataOf<H>): void;
    patch<H extends ComponentHandle<unknown>>(id: EntityId, handle: H, part: Partial<DataOf<H>>): void;
    query<H extends ComponentHandle<unknown>[]>(...handles: H): Query<readonly [EntityId, ...{ [I in keyof H]: DataOf<H[I]> }]>;

    emit(type: string, payload?: unknown): void;
    /** Returns a function that unsubscribes. */
    on(type: string, listener: (event: { type: string; payload: any }, ctx: TickContext) => unknown): () => void;
    addSystem(system: System, options?: { phase?: Phase; priority?: number; name?: string }): void;
    removeSystem(name: string): boolean;

    declareCommand(type: string, options?: CommandOptions): void;
    registerCommand(type: string, handler: CommandHandler, options?: CommandOptions): void;
    /** Returns a function that removes the handler. */
    onCommand(type: string, handler: CommandHandler): () => void;
    hasCommand(type: string): boolean;
    commandTypes(): string[];
    submitCommand(command: Command): { accepted: true; tickExecuted: number } | { accepted: false; reason: string };

    registerSnapshotProvider<T>(name: string, save: () => T, load: (saved: T) => unknown): void;
    unregisterSnapshotProvider(name: string): boolean;
  }

  export type WorldSetup = (world: World, manifest: SceneManifest) => unknown;
  export interface Experience {
    readonly kind: 'molen-experience';
    readonly setup: WorldSetup;
  }
  export function defineExperience(definition: {
    commands?: { [type: string]: CommandHandler | ({ handler: CommandHandler } & CommandOptions) };
    systems?: readonly { fn: System; phase?: Phase; name?: string; priority?: number }[];
    setup?: WorldSetup;
  }): Experience;
  export function isExperience(candidate: unknown): candidate is Experience;

  export function defineComponent<T = Data>(name: string, options?: { defaults?: () => T }): ComponentHandle<T>;
  export function componentHandle<T = Data>(name: string): ComponentHandle<T>;
  export function componentDefaults(name: string): (() => Data) | undefined;
  export const Transform: ComponentHandle<TransformData>, LocalTransform: ComponentHandle<TransformData>;
  export const Parent: ComponentHandle, Lifetime: ComponentHandle<{ ticksLeft: number }>;
  export const Timer: ComponentHandle, Tween: ComponentHandle, Fsm: ComponentHandle, Weather: ComponentHandle;
  export const AudioSource: ComponentHandle, AudioZone: ComponentHandle, AudioEnvironment: ComponentHandle;

  export function spawnFromData<T>(
    world: World, items: Iterable<T>, components: (item: T, index: number) => ComponentMap, options?: { idPrefix?: string },
  ): EntityId[];
  export function createRng(seed: string | number): Rng;
  export function rngFromState(saved: RngState): Rng;
  export function seedToInt(seed: string | number): number;

  type Unary = 'abs' | 'ceil' | 'floor' | 'sign' | 'sqrt' | 'round' | 'frac' | 'smoothstep' | 'wrapAngle'
    | 'sin' | 'cos' | 'tan' | 'asin' | 'acos' | 'atan' | 'exp' | 'cbrt' | 'log' | 'log2' | 'log10';
  export const dmath: Readonly<
    Record<'PI' | 'TAU', number> & Record<Unary, (x: number) => number>
    & Record<'atan2' | 'pow' | 'min' | 'max', (x: number, y: number) => number>
    & Record<'clamp' | 'lerp', (x: number, y: number, z: number) => number> & { hypot(x: number, y: number, z?: number): number }
  >;

  export function identityQuat(): Quat;
  export function quatMul(p: Numbers, q: Numbers): Quat;
  export function quatDot(p: Numbers, q: Numbers): number;
  export function quatConjugate(q: Numbers): Quat;
  export function quatNormalize(q: Numbers): Quat;
  export function quatRotateVec3(q: Numbers, v: Numbers): Vec3;
  export function quatFromAxisAngle(axis: Numbers, angle: number): Quat;
  export function quatFromYaw(angle: number): Quat;
  export function quatFromEuler(pitch: number, yaw: number, roll: number): Quat;
  export function quatFromTo(from: Numbers, to: Numbers): Quat;
  export function quatSlerp(p: Numbers, q: Numbers, t: number): Quat;
  export function lookRotation(forward: Numbers, up?: Numbers): Quat;
  export function yawOf(q: Numbers): number;
  export function composeTransforms(parent: Pose, local: Pose): TransformData & { rot: Quat };
  export function transformPoint(transform: Pose, point: Numbers): Vec3;
  export function inverseTransformPoint(transform: Pose, point: Numbers): Vec3;
  export function approach(v: number, goal: number, most: number): number;

  export function scheduleTimer(
    world: World, entity: EntityId | null, timer: { ticks: number; event: string; payload?: unknown; repeatEvery?: number; id?: string },
  ): string;
  export function cancelTimer(world: World, entity: EntityId | null, timerId: string): void;
  export function startTween(world: World, id: EntityId, entry: { component: string; path: string; to: number | Numbers; ticks: number } & Data): void;
  export function cancelTween(world: World, id: EntityId, tweenId?: string): void;
  export function setParent(world: World, id: EntityId, parentId: EntityId): void;
  export function unparent(world: World, id: EntityId): void;

  export function cloneJson<T>(data: T): T;
  export function deepFreeze<T>(data: T): T;
  export function patchJson<T>(data: T, part: Partial<T>): T;
  export function hashJson(data: unknown): string;
  export const STATE_FORMAT: 1, ENGINE_VERSION: string;
}

declare module '@bendyline/molen-kernel/determinism' {
  export {
    approach, composeTransforms, createRng, dmath, hashJson, identityQuat, inverseTransformPoint, lookRotation, quatConjugate,
    quatDot, quatFromAxisAngle, quatFromEuler, quatFromTo, quatFromYaw, quatMul, quatNormalize, quatRotateVec3, quatSlerp,
    type Rng, type RngState, rngFromState, seedToInt, transformPoint, yawOf,
  } from '@bendyline/molen-kernel';
}

declare module '@bendyline/molen-kernel/world' {
  export {
    type ComponentHandle, componentDefaults, componentHandle, createRng, defineComponent, Lifetime, rngFromState, seedToInt,
    type System, type TickContext, Transform, Weather, type World,
  } from '@bendyline/molen-kernel';
}

declare module '@bendyline/molen-kernel/kinematics' {
  import type { ComponentHandle, World } from '@bendyline/molen-kernel';

  export const Collider: ComponentHandle, KinematicBody: ComponentHandle;
  export function raycast(world: World, origin: readonly number[], dir: readonly number[], maxDist: number, mask?: number): any;
  export function overlapCircle(world: World, center: readonly number[], radius: number, mask?: number): string[];
}

declare module '@bendyline/molen-kernel/character' {
  import type { ComponentHandle } from '@bendyline/molen-kernel';

  export const Character: ComponentHandle, MoveIntent: ComponentHandle;
}

declare module '@bendyline/molen-kernel/platformer' {
  import type { ComponentHandle } from '@bendyline/molen-kernel';

  export const PlatformSolid: ComponentHandle, PlatformBody: ComponentHandle, PlatformIntent: ComponentHandle;
}

declare module '@bendyline/molen-kernel/terrain' {
  import type { Vec3, World } from '@bendyline/molen-kernel';

  export function groundFieldOf(world: World): { sampleHeight(x: number, z: number): number; normalAt(x: number, z: number): Vec3 } | undefined;
}

declare module '@bendyline/molen-kernel/vehicles' {
  import type { ComponentHandle, Vec3, World } from '@bendyline/molen-kernel';

  export const Mountable: ComponentHandle, Mounted: ComponentHandle;
  export function mountEntity(world: World, actor: string, mount: string, seat?: string): boolean;
  export function unmountEntity(
    world: World, actor: string,
    options: { groundHeight(x: number, z: number): number | undefined; canExit?(pos: Vec3, actor: string, mount: string): boolean },
  ): boolean;
}

declare module '@bendyline/molen-figures/kernel' {
  import type { ComponentHandle } from '@bendyline/molen-kernel';

  export const Figure: ComponentHandle, FigureIntent: ComponentHandle, FigureState: ComponentHandle, FigureAttachment: ComponentHandle;
}
