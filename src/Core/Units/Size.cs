using System.Globalization;

namespace IndexSim.Core;

/// <summary>Sizes in bytes, and the arithmetic of whole pages.</summary>
public static class Size
{
    public const int KiB = 1 << 10;
    public const int MiB = 1 << 20;
    public const long GiB = 1L << 30;
    public const long TiB = 1L << 40;
    public const int MB = 1_000_000;

    /// <summary>The unit in which an operating system caches files and most drives map addresses.</summary>
    public const int Page = 4 * KiB;

    /// <summary>
    /// The request in which a background thread streams a file. Assumed; RocksDB's write buffer for files is this size.
    /// </summary>
    public const int StreamRequest = MiB;

    /// <summary>How many units it takes to hold the bytes.</summary>
    public static long Units(long bytes, long unit) => (bytes + unit - 1) / unit;

    public static long RoundUp(long bytes, long unit) => Units(bytes, unit) * unit;

    /// <summary>About three digits and a binary unit, for messages.</summary>
    public static string Text(double bytes)
    {
        string[] units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
        int unit = 0;
        while (bytes >= 1000 && unit < units.Length - 1)
        {
            bytes /= 1024;
            unit++;
        }

        string format = bytes switch
        {
            < 10 => "0.##",
            < 100 => "0.#",
            _ => "0",
        };
        return bytes.ToString(format, CultureInfo.InvariantCulture) + " " + units[unit];
    }
}
