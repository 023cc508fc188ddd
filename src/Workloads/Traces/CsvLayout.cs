using System.Text;

namespace IndexSim.Workloads.Traces;

/// <summary>Which column of a plain CSV trace holds what; -1 for one that it lacks.</summary>
internal sealed class CsvLayout
{
    private static readonly string[] CallNames =
    [
        "op",
        "operation",
        "optype",
        "operationtype",
        "type",
        "kind",
        "command",
        "cmd",
        "action",
        "verb",
        "method",
    ];

    private static readonly string[] KeyNames = ["key", "rowkey", "keyname", "keyid", "anonymizedkey"];

    private readonly Action<string> _note;
    private readonly List<string> _ignored = [];
    private int _call = -1;
    private int _key = -1;
    private int _keySize = -1;
    private int _valueSize = -1;
    private int _scanLength = -1;
    private int _value = -1;
    private int _times = -1;

    // A column called just "count", which is the rows for a scan and the repeats for any other operation.
    private int _count = -1;

    // A column such as "size", which is a value's bytes for a write and the rows for a scan.
    private int _amount = -1;
    private int _width = 4;

    /// <summary>Takes the layout from the first row, which is a header unless it names an operation.</summary>
    public CsvLayout(string[] first, Action<string> note)
    {
        _note = note;
        int call = Array.FindIndex(first, TraceFields.IsCall);
        if (call is 0 or 1)
        {
            _call = call;
            _key = 1 - call;
            _amount = 2;
            _scanLength = 3;
            return;
        }

        HasHeader = true;
        _width = first.Length;
        if (call < 0)
        {
            for (int column = 0; column < first.Length; column++)
            {
                NameColumn(column, first[column]);
            }
        }

        if (_call < 0 || _key < 0)
        {
            throw new FormatException(
                $"{TraceFields.Quote(string.Join(',', first))} is neither an operation, as in \"get,user1\", "
                    + "nor a header with the columns \"op\" and \"key\". A comment starts with #."
            );
        }

        if (_ignored.Count > 0)
        {
            note($"These columns of the trace are ignored: {string.Join(", ", _ignored.Select(TraceFields.Quote))}.");
        }
    }

    public bool HasHeader { get; }

    public static bool IsHeader(string[] fields)
    {
        string[] names = Array.ConvertAll(fields, TraceFields.Plain);
        return names.Intersect(CallNames).Any() && names.Intersect(KeyNames).Any();
    }

    public TraceLine Read(int number, string[] fields)
    {
        if (Array.FindLastIndex(fields, field => field.Length > 0) >= _width)
        {
            string alternative = HasHeader ? "" : ", or name the columns in a header";
            throw new FormatException(
                $"Expected at most {_width} fields, but found {fields.Length}. "
                    + $"Quote a key that holds the separator{alternative}."
            );
        }

        Call call = TraceFields.ReadCall(Field(fields, _call));
        int? valueSize = ReadValueSize(call, fields);
        return new TraceLine(number, call, Field(fields, _key))
        {
            KeySize = TraceFields.ReadKeySize(Field(fields, _keySize)),
            ValueSize = valueSize,
            ScanLength = call == Call.Scan ? ReadScanLength(fields) : null,
            Times = ReadTimes(call, fields),
        };
    }

    private static string Field(string[] fields, int column) =>
        column >= 0 && column < fields.Length ? fields[column] : "";

    private static int? SizeOf(string value)
    {
        if (value.Length == 0)
        {
            return null;
        }

        if (TraceFields.IsWhole(value))
        {
            throw new FormatException(
                $"{TraceFields.Quote(value)} could be a value or its size. "
                    + "If it is a size, call the column \"valueSize\"; if not, add one."
            );
        }

        return Math.Min(Encoding.UTF8.GetByteCount(value), TraceFields.LargestValue);
    }

    private static void Assign(ref int role, int column, string name)
    {
        if (role >= 0)
        {
            throw new FormatException(
                $"The column {TraceFields.Quote(name)} means the same as column {role + 1}. Remove or rename one."
            );
        }

        role = column;
    }

    private string FieldOrAmount(string[] fields, int column)
    {
        string text = Field(fields, column);
        return text.Length > 0 ? text : Field(fields, _amount);
    }

    private int? ReadScanLength(string[] fields) =>
        TraceFields.ReadScanLength(FieldOrAmount(fields, _scanLength >= 0 ? _scanLength : _count));

    private int ReadTimes(Call call, string[] fields)
    {
        if (_times >= 0)
        {
            int times = TraceFields.ReadTimes(Field(fields, _times)) ?? 1;
            return times > 0 ? times : throw new FormatException("An operation cannot occur 0 times. Remove the line.");
        }

        bool countsRows = call == Call.Scan && _scanLength < 0;
        if (countsRows || TraceFields.ReadTimes(Field(fields, _count)) is not (> 1 and var count))
        {
            return 1;
        }

        _note(
            "The trace's column \"count\" is read as how often an operation occurs, except where it is a scan's "
                + "only length. Call it \"opCount\" or \"scanLength\" to say which is meant."
        );
        return count;
    }

    private int? ReadValueSize(Call call, string[] fields)
    {
        if (call is Call.Scan or Call.Delete)
        {
            return null;
        }

        int? size = TraceFields.ReadValueSize(FieldOrAmount(fields, _valueSize)) ?? SizeOf(Field(fields, _value));

        // A get that returned no bytes says nothing of the value's size.
        return call == Call.Get && size == 0 ? null : size;
    }

    private void NameColumn(int column, string name)
    {
        string plain = TraceFields.Plain(name);
        switch (plain)
        {
            case var _ when CallNames.Contains(plain):
                Assign(ref _call, column, name);
                break;
            case var _ when KeyNames.Contains(plain):
                Assign(ref _key, column, name);
                break;
            case "keysize" or "keybytes" or "keylength" or "keylen" or "keysizebytes":
                Assign(ref _keySize, column, name);
                break;
            case "valuesize"
            or "valuebytes"
            or "valuelength"
            or "valuelen"
            or "valuesizebytes"
            or "valsize"
            or "vsize"
            or "bytes"
            or "sizebytes":
                Assign(ref _valueSize, column, name);
                break;
            case "scanlength" or "scanlen" or "scansize" or "scancount" or "rows" or "limit":
                Assign(ref _scanLength, column, name);
                break;
            case "opcount"
            or "operationcount"
            or "requestcount"
            or "numops"
            or "repeat"
            or "repeats"
            or "repeatcount"
            or "occurrences":
                Assign(ref _times, column, name);
                break;
            case "count":
                Assign(ref _count, column, name);
                break;
            case "size" or "length" or "len" when _amount >= 0:
                // Side by side, the size is the value's and the length is the scan's.
                bool isSize = plain == "size";
                _valueSize = isSize ? column : _amount;
                _scanLength = isSize ? _amount : column;
                _amount = -1;
                break;
            case "size" or "length" or "len":
                _amount = column;
                break;
            case "value" or "val":
                Assign(ref _value, column, name);
                break;
            default:
                if (
                    plain.Contains("size", StringComparison.Ordinal)
                    || plain.Contains("length", StringComparison.Ordinal)
                )
                {
                    throw new FormatException(
                        $"The column {TraceFields.Quote(name)} is not known. "
                            + "Call it keySize, valueSize or scanLength, or remove it."
                    );
                }

                if (name.Length > 0)
                {
                    _ignored.Add(name);
                }

                break;
        }
    }
}
