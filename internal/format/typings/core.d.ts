declare namespace Molen {
  /** The payload of each event. Declare more members to have yours checked; any other event carries anything. */
  interface Events {
    tick: null;
  }

  type Name = keyof Components;
  type Payload<E> = E extends keyof Events ? Events[E] : any;
  type Data = { readonly [key: string]: any };

  /** What may be merged over a T: objects merge, and arrays are replaced whole. */
  type Layer<T> = T extends readonly unknown[] ? T : T extends object ? { readonly [K in keyof T]?: Layer<T[K]> } : T;

  /** The components of a new entity. Those it inherits may be given in part, as may its transform. */
  type Entity<Inherited = never> = {
    readonly [N in Name]?: N extends Inherited | "transform" ? Layer<Components[N]> : Components[N];
  };

  type Row<Names extends readonly Name[]> = readonly [string, ...{ [I in keyof Names]: Components[Names[I]] }];

  interface Query<R> extends Iterable<R> {
    ids(): readonly string[];
    count(): number;
    first(): R | undefined;
    without(...names: Name[]): Query<R>;
  }

  interface Context {
    readonly tick: number;
    readonly dt: number;
    readonly rng: {
      /** Returns a number from 0 up to, but not including, 1. */
      next(): number;
      /** Returns an integer from 0 to n - 1. */
      int(n: number): number;
      range(min: number, max: number): number;
      save(): { readonly algo: "sfc32"; readonly state: readonly [number, number, number, number] };
    };
  }

  interface Command<C extends keyof Commands> {
    readonly kind: "command";
    readonly seq: number;
    readonly source: string;
    readonly tick: number;
    readonly tickExecuted: number;
    readonly type: C;
    readonly payload: Commands[C];
  }

  /** A command as a bot returns it. */
  type BotCommand = {
    [C in keyof Commands]: { readonly type: C } & (null extends Commands[C] ? { readonly payload?: Commands[C] } : { readonly payload: Commands[C] });
  }[keyof Commands];

  interface BotTurn {
    /** The source of the bot's commands. */
    readonly seat: string;
    readonly tick: number;
    readonly dt: number;
    /** The bot's own generator. */
    readonly rng: Omit<Context["rng"], "save">;
  }

  interface Verbs {
    readonly tick: number;
    /** The length of a tick, in seconds. */
    readonly dt: number;
    /** The match's setup: the players' sources, and the game's own JSON. Offline, [] and null. */
    readonly match: { readonly seats: readonly string[]; readonly game: any };
    /** Draws from the world's generator: from 0 up to, but not including, 1. */
    rng(): number;
    /** Only in a bot: sets the function that is called between ticks, and returns the seat's commands. */
    bot(play: (turn: BotTurn) => BotCommand | readonly BotCommand[] | undefined | void): void;

    /** Makes an entity, and returns its id. */
    spawn<P extends keyof Prefabs>(prefab: P, components?: Entity<Prefabs[P]>, id?: string): string;
    spawn(prefab: keyof Prefabs, id: string): string;
    spawn(components: Entity, id?: string): string;
    spawnType<T extends keyof Types>(type: T, components?: Entity<Types[T]>, id?: string): string;
    destroy(id: string): void;
    exists(id: string): boolean;

    has(id: string, name: Name): boolean;
    get<N extends Name>(id: string, name: N): Components[N] | undefined;
    set<N extends Name>(id: string, name: N, data: Components[N]): void;
    /** Replaces some members of a component that the entity has. */
    patch<N extends Name>(id: string, name: N, part: Partial<Components[N]>): void;
    remove(id: string, name: Name): void;
    /** Gives a row [id, data…] for each entity that has all these components. */
    query<Names extends readonly Name[]>(...names: Names): Query<Row<Names>>;

    emit<E extends string>(type: E, ...payload: E extends keyof Events ? [payload: Events[E]] : [payload?: any]): void;
    /** Hears "tick" once a step, one type of event, or with "*" all. Returns the function that unsubscribes. */
    on<E extends string>(type: E, handler: (payload: Payload<E>, context: Context) => void): () => void;
    /** Hears of a player's coming or going. The player is the command's source. */
    onCommand<C extends '$join' | '$leave'>(
      type: C,
      handler: (payload: null, context: Context, command: Omit<Command<never>, 'type' | 'payload'> & { readonly type: C; readonly payload: null }) => void,
    ): () => void;
    onCommand<C extends keyof Commands>(
      type: C,
      handler: (payload: Commands[C], context: Context, command: Command<C>) => void,
    ): () => void;

    /** What this script keeps between ticks. Unlike a variable, it is hashed, and outlasts an edit. */
    readonly state: Data;
    setState(state: Data): void;
    patchState(part: Data): void;

    /** These only emit events, for the host to act on. */
    readonly audio: {
      /** Returns a handle for stop. */
      play(
        sound: string,
        options?: { entity?: string; position?: readonly number[]; gain?: number; pitch?: number; bus?: string; loop?: boolean },
      ): string;
      stop(target: string | Data, fadeS?: number): void;
      music(playlist: string | readonly string[] | null, options?: { crossfadeS?: number }): void;
    };

    readonly math: Pick<
      Math,
      | "PI" | "TAU" | "abs" | "ceil" | "floor" | "sign" | "sqrt" | "round" | "frac" | "smoothstep" | "wrapAngle"
      | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "atan2" | "exp" | "cbrt" | "log" | "log2" | "log10" | "pow"
      | "clamp" | "lerp"
    > & {
      hypot(x: number, y: number, z?: number): number;
      min(a: number, b: number): number;
      max(a: number, b: number): number;
    };
  }
}

declare interface Math {
  readonly TAU: number;
  clamp(x: number, low: number, high: number): number;
  lerp(a: number, b: number, t: number): number;
  frac(x: number): number;
  smoothstep(x: number): number;
  /** Returns the same direction as an angle above -PI and at most PI. */
  wrapAngle(x: number): number;
  /** @deprecated Scripts have no Math.random. Use molen.rng(). */
  random(): never;
}

declare interface Console {
  log(...data: any[]): void;
  warn(...data: any[]): void;
  error(...data: any[]): void;
  info(...data: any[]): void;
  debug(...data: any[]): void;
}

declare namespace Molen {
  /** What structuredClone gives: the same shape, with nothing read-only. */
  type Cloned<T> = 0 extends 1 & T ? any
    : T extends string | number | boolean | bigint | null | undefined | RegExp | Error | ArrayBuffer | ArrayBufferView ? T
    : T extends ReadonlyMap<infer K, infer V> ? Map<Cloned<K>, Cloned<V>>
    : T extends ReadonlySet<infer V> ? Set<Cloned<V>>
    : T extends object ? { -readonly [K in keyof T]: Cloned<T[K]> }
    : T;
}

/** Returns a deep copy that may be changed, also of a component, the config or the state. */
declare function structuredClone<T>(value: T): Molen.Cloned<T>;

declare var console: Console;
declare const molen: Molen.Verbs;
declare const config: Readonly<Molen.Config>;
