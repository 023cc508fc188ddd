using System.Globalization;

namespace IndexSim.Referee.Engines;

/// <summary>
/// What Linux has counted of the calling thread's IO. Each figure is null on a system that does not say.
/// </summary>
internal static class ThreadIo
{
    private const string Path = "/proc/thread-self/io";

    public static bool IsCounted { get; } = File.Exists(Path);

    /// <summary>The bytes that it has passed to calls that write.</summary>
    public static long? BytesWritten() => Figure("wchar:");

    /// <summary>The bytes that it has had fetched from a device, by calls or by page faults.</summary>
    public static long? BytesFetched() => Figure("read_bytes:");

    private static long? Figure(string label)
    {
        if (!IsCounted)
        {
            return null;
        }

        string line = File.ReadLines(Path).First(one => one.StartsWith(label, StringComparison.Ordinal));
        return long.Parse(line[label.Length..], CultureInfo.InvariantCulture);
    }
}
