#nullable enable
using System.Runtime.InteropServices;

namespace Molen
{
    /// <summary>
    /// The functions of molen.h. They take only numbers and pointers, so a compiler that works ahead of time, such as
    /// IL2CPP, has nothing to marshal.
    /// </summary>
    internal static unsafe class Native
    {
        public const int AbiVersion = 1;

        private const string Library = "molen";
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern int molen_abi_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* molen_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* molen_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_open(byte* path, byte* options, ulong* game);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_open_memory(byte* data, nuint size, byte* options, ulong* game);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_close(ulong game);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_close_all();
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_key(ulong game, int player, byte* code, int down);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_axis(ulong game, int player, byte* device, int index, int axis, double position);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_button(ulong game, int player, byte* device, int index, int button, double pressure);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_release_all(ulong game);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_point(ulong game, int player, byte* button, NativePointer* pointer);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_command(ulong game, int player, byte* type, byte* payload);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_advance(ulong game, double seconds, int max_ticks, GameProgress* progress);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_step(ulong game, long ticks);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_add_field(ulong game, byte* path, int* field);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_read_frame(ulong game, FrameCounts* frame);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_copy_entities(ulong game, EntityHandle* entities, nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_copy_poses(ulong game, EntityPose* poses, nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_copy_field(ulong game, int field, double* values, nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_copy_appeared(ulong game, EntityHandle* entities, nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_copy_gone(ulong game, EntityHandle* entities, nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_copy_events(ulong game, GameEvent* events, nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_find(ulong game, byte* id, EntityHandle* entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_entity_id(ulong game, ulong entity, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_entity_json(ulong game, ulong entity, byte* path, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_entity_text(ulong game, ulong entity, byte* path, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_event_type(ulong game, int index, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_event_payload(ulong game, int index, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_add_joints(ulong game);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_copy_joints(ulong game, ulong entity, JointPose* joints, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_joint_name(ulong game, ulong entity, int index, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_add_hud(ulong game);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_read_hud(ulong game, HudCounts* hud);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_copy_hud_parts(ulong game, HudPartNumbers* parts, nuint capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_hud_text(ulong game, byte* name, int index, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_seat(ulong game, int player, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_take_log(ulong game, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_hash(ulong game, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_save(ulong game, byte* text, nuint capacity, nuint* length);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_load(ulong game, byte* data, nuint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern MolenStatus molen_record(ulong game, byte* path);
    }
}
