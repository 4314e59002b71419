using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Molen.Tests
{
    /// <summary>Sets the float mode that many engines run in, through the C library of Linux.</summary>
    internal static unsafe class FlushToZero
    {
        /// <summary>Whether this thread takes the smallest doubles for 0.</summary>
        public static bool IsSet => BitConverter.DoubleToInt64Bits(Half(3e-308)) == 0;

        public static void Set()
        {
            uint* environment = stackalloc uint[8]; // a fenv_t
            Assert.Equal(fegetenv(environment), 0);
            (int word, uint bits) = RuntimeInformation.ProcessArchitecture switch
            {
                Architecture.X64 => (7, 0x8040u), // MXCSR's FTZ and DAZ
                Architecture.Arm64 => (0, 1u << 24), // FPCR's FZ
                _ => throw new PlatformNotSupportedException("flush-to-zero is set only on amd64 and arm64"),
            };
            environment[word] |= bits;
            Assert.Equal(fesetenv(environment), 0);
            Assert.True(IsSet, "flush-to-zero is set");
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static double Half(double x) => x * 0.5;

        [DllImport("libm.so.6")]
        private static extern int fegetenv(uint* environment);

        [DllImport("libm.so.6")]
        private static extern int fesetenv(uint* environment);
    }
}
