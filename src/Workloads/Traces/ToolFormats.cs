using System.Globalization;

namespace IndexSim.Workloads.Traces;

/// <summary>The two formats that other people's tools write, with fixed columns and no header.</summary>
internal static class ToolFormats
{
    // A RocksDB line has a key, a type, a column family, a value size and a time.
    private const int RocksDbFields = 5;

    // A Twitter line has a time, a key, a key size, a value size, a client, an operation and a TTL.
    private const int TwitterFields = 7;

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
    public static bool IsRocksDb(string[] fields)
    {
        bool lacksKey = fields.Length == RocksDbFields - 1;
        bool hasKey = fields.Length == RocksDbFields && fields[0].StartsWith("0x", StringComparison.OrdinalIgnoreCase);
        return (lacksKey || hasKey) && Array.TrueForAll(fields[^4..], TraceFields.IsWhole);
    }

    public static bool IsTwitter(string[] fields)
    {
        string[] row = WithoutTrailingSeparator(fields);
        return row.Length >= TwitterFields
            && double.TryParse(row[0], NumberStyles.Float, CultureInfo.InvariantCulture, out _)
            && TraceFields.IsCall(row[^2]);
    }

    public static TraceLine ReadRocksDb(int number, string[] fields)
    {
        if (fields.Length != RocksDbFields || !IsRocksDb(fields) || !fields[0].Skip(2).All(char.IsAsciiHexDigit))
        {
            throw new FormatException(
                "Expected a key such as 0x6B31, a type, a column family, a value size and a time. "
                    + "A trace written with -no_key cannot be replayed."
            );
        }

        string type = fields[1];
        if (type.Length != 1)
        {
            throw new FormatException($"{TraceFields.Quote(type)} is not a type of operation. Expected 0 to 9.");
        }

        Call call = RocksDbCalls[type[0] - '0'];
        string hexKey = fields[0][2..].ToUpperInvariant();
        string family = fields[2];
        int? size = TraceFields.ReadValueSize(fields[3]);
        bool hasValue = call == Call.Put || (call == Call.Get && size > 0);
        return new TraceLine(number, call, $"{family}:{hexKey}")
        {
            KeySize = hexKey.Length / 2,
            ValueSize = hasValue ? size : null,
        };
    }

    // Columns are counted from the end, because nothing quotes a key that holds a comma.
    public static TraceLine ReadTwitter(int number, string[] fields)
    {
        fields = WithoutTrailingSeparator(fields);
        if (fields.Length < TwitterFields)
        {
            throw new FormatException(
                "Expected 7 fields (time, key, key size, value size, client, operation, TTL), "
                    + $"but found {fields.Length}."
            );
        }

        Call call = TraceFields.ReadCall(fields[^2]);
        int? size = TraceFields.ReadValueSize(fields[^4]);
        bool missed = call == Call.Get && size == 0;
        int keyFields = 1 + fields.Length - TwitterFields;
        return new TraceLine(number, call, string.Join(',', fields, 1, keyFields))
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
