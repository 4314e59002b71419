using System;
using System.Diagnostics;
using System.Text.RegularExpressions;

namespace Molen.Tests
{
    /// <summary>A run of the molen command.</summary>
    internal sealed class Cli : IDisposable
    {
        private readonly Process process;

        public Cli(string arguments) =>
            process = Process.Start(new ProcessStartInfo("molen", arguments) { UseShellExecute = false, RedirectStandardOutput = true })!;

        public static string HashOf(string arguments)
        {
            using var cli = new Cli(arguments);
            return cli.Hash();
        }

        public string ReadLine() => process.StandardOutput.ReadLine() ?? throw new InvalidOperationException("molen printed nothing");

        /// <summary>Waits for the command to succeed, and returns the hash that it printed.</summary>
        public string Hash()
        {
            string output = process.StandardOutput.ReadToEnd();
            process.WaitForExit();
            Match hash = Regex.Match(output, "sha256:[0-9a-f]{64}");
            Assert.True(process.ExitCode == 0 && hash.Success, $"molen succeeds with a hash; it exited {process.ExitCode} after: {output}");
            return hash.Value;
        }

        public void Dispose()
        {
            if (!process.HasExited)
            {
                process.Kill();
                process.WaitForExit();
            }
            process.Dispose();
        }
    }
}
