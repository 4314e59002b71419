using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace Molen.Tests
{
    /// <summary>Runs the tests from the repository's root, with molen on the PATH, as tests/hosts does.</summary>
    internal static class Program
    {
        private static int Main(string[] args)
        {
            if (args.Length == 3 && args[0] == "stress" && (args[2] == "flush" || args[2] == "no-flush"))
            {
                var time = TimeSpan.FromSeconds(int.Parse(args[1], CultureInfo.InvariantCulture));
                return Run("Stress", () => Stress.Run(time, args[2] == "flush")) ? 0 : 1;
            }
            MethodInfo[] tests = new[] { typeof(GameTests), typeof(FrameTests), typeof(EntityObjectsTests), typeof(SampleTests) }
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => args.Length == 0 || args.Contains(test.Name))
                .ToArray();
            if (tests.Length == 0)
            {
                Console.Error.WriteLine("usage: Tests [TEST...], or Tests stress SECONDS {flush | no-flush}");
                return 2;
            }
            int failed = tests.Count(test => !Run(test.Name, (Action)test.CreateDelegate(typeof(Action))));
            return failed == 0 ? 0 : 1;
        }

        private static bool Run(string name, Action test)
        {
            try
            {
                test();
                Console.WriteLine($"ok   {name}");
                return true;
            }
            catch (Exception e)
            {
                Console.WriteLine($"FAIL {name}: {e}");
                return false;
            }
        }
    }
}
