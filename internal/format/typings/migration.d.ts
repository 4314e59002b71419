declare namespace Molen {
  /** A save of an older version, whose data need not fit today's types. */
  interface Save {
    readonly tick: number;
    /** In creation order. A new one with no id gets the next automatic one. */
    entities: { id?: string; components: Record<string, any> }[];
    /** Each script's molen.state, by the script's id. */
    states: Record<string, any>;
    /** The commands that are still queued. */
    commands: Record<string, any>[];
    /** What Go plugins keep outside components, by provider. */
    plugins: Record<string, any>;
  }

  interface Verbs {
    /** Only in a migration: a copy of a prefab's components, as the game has them now. */
    prefab<P extends keyof Prefabs>(name: P): Pick<Components, Prefabs[P] & Name>;
    /** Only in a migration: a copy of an entity type's components, as the game has them now. */
    type<T extends keyof Types>(id: T): Pick<Components, Types[T] & Name>;
  }
}

/** Only in a migration: the save to edit. */
declare const save: Molen.Save;
