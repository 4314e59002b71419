#nullable enable
using System.Numerics;
using System.Runtime.InteropServices;

namespace Molen
{
    /// <summary>
    /// A click, or a box that was dragged. Pixels count from the top left. The camera is in molen's axes. If
    /// <see cref="FieldOfView"/> and <see cref="ViewHeight"/> are both 0, it is the scene's own.
    /// </summary>
    public struct PointerGesture
    {
        /// <summary>The picture's width and height.</summary>
        public Vector2 Size { get; set; }

        /// <summary>Where the button went down.</summary>
        public Vector2 Pressed { get; set; }

        /// <summary>Where the button came up.</summary>
        public Vector2 Released { get; set; }

        /// <summary>Where the camera is.</summary>
        public Vector3 CameraPosition { get; set; }

        /// <summary>What the camera looks at.</summary>
        public Vector3 CameraTarget { get; set; }

        /// <summary>The direction that is up in the picture.</summary>
        public Vector3 CameraUp { get; set; }

        /// <summary>Vertical, in degrees.</summary>
        public double FieldOfView { get; set; }

        /// <summary>Above 0 for an orthographic camera.</summary>
        public double ViewHeight { get; set; }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct NativePointer
    {
        public readonly double Width, Height, PressedX, PressedY, ReleasedX, ReleasedY;
        public readonly double PositionX, PositionY, PositionZ, TargetX, TargetY, TargetZ, UpX, UpY, UpZ;
        public readonly double FieldOfView, ViewHeight;

        public NativePointer(PointerGesture g)
        {
            (Width, Height) = (g.Size.X, g.Size.Y);
            (PressedX, PressedY) = (g.Pressed.X, g.Pressed.Y);
            (ReleasedX, ReleasedY) = (g.Released.X, g.Released.Y);
            (PositionX, PositionY, PositionZ) = (g.CameraPosition.X, g.CameraPosition.Y, g.CameraPosition.Z);
            (TargetX, TargetY, TargetZ) = (g.CameraTarget.X, g.CameraTarget.Y, g.CameraTarget.Z);
            (UpX, UpY, UpZ) = (g.CameraUp.X, g.CameraUp.Y, g.CameraUp.Z);
            (FieldOfView, ViewHeight) = (g.FieldOfView, g.ViewHeight);
        }
    }
}
