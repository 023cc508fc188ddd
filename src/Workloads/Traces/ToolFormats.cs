using System.Globalization;

namespace IndexSim.Workloads;

/// <summary>The two formats that other people's tools write, with fixed columns and no header.</summary>
internal static class ToolFormats
{
    // trace_analyzer's types: get, put, delete, single delete, range delete, merge, seek, seek-for-prev, multiget,
    // put-entity.
    private static readonly Call[] RocksDbCalls =
    [
        Call.Get,
        Call.Put,
        Call.Delete,
        Call.Delete,
        Call.Delete,
        Call.Put,
        Call.Scan,
        Call.Scan,
        Call.Get,
        Call.Put,
    ];

    // With -no_key there are four numbers and no key, which is recognised only to say so.
    public static bool IsRocksDb(string[] fields) =>
        fields.Length is 4 or 5
        && Array.TrueForAll(fields[^4..], TraceFields.IsWhole)
        && (fields.Length == 4 || fields[0].StartsWith("0x", StringComparison.OrdinalIgnoreCase));

    public static bool IsTwitter(string[] fields) =>
        WithoutTrailingSeparator(fields) is { Length: >= 7 } row
        && double.TryParse(row[0], NumberStyles.Float, CultureInfo.InvariantCulture, out _)
        && TraceFields.IsCall(row[^2]);

    public static TraceLine ReadRocksDb(int number, string[] fields)
    {
        if (fields.Length != 5 || !IsRocksDb(fields) || !fields[0].Skip(2).All(char.IsAsciiHexDigit))
        {
            throw new FormatException(
                "Expected a key such as 0x6B31, a type, a column family, a value size and a time. "
                    + "A trace written with -no_key cannot be replayed."
            );
        }

        Call call = fields[1] is [var type]
            ? RocksDbCalls[type - '0']
            : throw new FormatException($"{TraceFields.Quote(fields[1])} is not a type of operation. Expected 0 to 9.");
        int? size = TraceFields.ReadValueSize(fields[3]);
        return new TraceLine(number, call, $"{fields[2]}:{fields[0][2..].ToUpperInvariant()}")
        {
            KeySize = (fields[0].Length - 2) / 2,
            ValueSize = call == Call.Put || (call == Call.Get && size > 0) ? size : null,
        };
    }

    // Columns are counted from the end, because nothing quotes a key that holds a comma.
    public static TraceLine ReadTwitter(int number, string[] fields)
    {
        fields = WithoutTrailingSeparator(fields);
        if (fields.Length < 7)
        {
            throw new FormatException(
                "Expected 7 fields (time, key, key size, value size, client, operation, TTL), "
                    + $"but found {fields.Length}."
            );
        }

        Call call = TraceFields.ReadCall(fields[^2]);
        int? size = TraceFields.ReadValueSize(fields[^4]);
        bool missed = call == Call.Get && size == 0;
        return new TraceLine(number, call, string.Join(',', fields, 1, fields.Length - 6))
        {
            KeySize = TraceFields.ReadKeySize(fields[^5]),
            ValueSize = missed || call == Call.Delete ? null : size,
            Missed = missed,
        };
    }

    // An empty last field is an empty TTL if the operation comes just before it.
    private static string[] WithoutTrailingSeparator(string[] fields) =>
        fields is [.., var before, ""] && !TraceFields.IsCall(before) ? fields[..^1] : fields;
}
