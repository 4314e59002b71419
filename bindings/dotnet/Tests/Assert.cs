using System;
using System.Collections.Generic;

namespace Molen.Tests
{
    internal static class Assert
    {
        public static void True(bool holds, string claim)
        {
            if (!holds)
            {
                throw new InvalidOperationException($"expected that {claim}");
            }
        }

        public static void Equal<T>(T found, T expected) =>
            True(EqualityComparer<T>.Default.Equals(found, expected), $"{found} is {expected}");

        public static T Throws<T>(Action call) where T : Exception
        {
            try
            {
                call();
            }
            catch (T e)
            {
                return e;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        public static void Fails(MolenStatus status, string words, Action call)
        {
            MolenException e = Throws<MolenException>(call);
            True(e.Status == status && e.Message.Contains(words), $"{e.Status} \"{e.Message}\" is {status} with \"{words}\"");
        }
    }
}
