using System.Text;

namespace IndexSim.Workloads;

/// <summary>Which column of a plain CSV trace holds what; -1 for one that it lacks.</summary>
internal sealed class CsvLayout
{
    private int _call = -1;
    private int _key = -1;
    private int _keySize = -1;
    private int _valueSize = -1;
    private int _scanLength = -1;
    private int _value = -1;

    // A column such as "size", which is a value's bytes for a write and the rows for a scan.
    private int _amount = -1;
    private int _width = 4;

    /// <summary>Takes the layout from the first row, which is a header unless it names an operation.</summary>
    public CsvLayout(string[] first)
    {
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
        for (int column = 0; column < first.Length && call < 0; column++)
        {
            Name(column, first[column]);
        }

        if (_call < 0 || _key < 0)
        {
            throw new FormatException(
                $"{TraceFields.Quote(string.Join(',', first))} is neither an operation, as in \"get,user1\", "
                    + "nor a header with the columns \"op\" and \"key\". A comment starts with #."
            );
        }
    }

    public bool HasHeader { get; }

    public TraceLine Read(int number, string[] fields)
    {
        string Field(int column) => column >= 0 && column < fields.Length ? fields[column] : "";
        string Either(int column, int other) => Field(column) is { Length: > 0 } text ? text : Field(other);
        if (Array.FindLastIndex(fields, field => field.Length > 0) >= _width)
        {
            throw new FormatException(
                $"Expected at most {_width} fields, but found {fields.Length}. "
                    + $"Quote a key that holds the separator{(HasHeader ? "" : ", or name the columns in a header")}."
            );
        }

        Call call = TraceFields.ReadCall(Field(_call));
        int? size = call is Call.Scan or Call.Delete
            ? null
            : TraceFields.ReadValueSize(Either(_valueSize, _amount)) ?? SizeOf(Field(_value));
        return new TraceLine(number, call, Field(_key))
        {
            KeySize = TraceFields.ReadKeySize(Field(_keySize)),
            ValueSize = call == Call.Get && size == 0 ? null : size,
            ScanLength = call == Call.Scan ? TraceFields.ReadScanLength(Either(_scanLength, _amount)) : null,
        };
    }

    private static int? SizeOf(string value) =>
        value.Length == 0 ? null
        : TraceFields.IsWhole(value)
            ? throw new FormatException(
                $"{TraceFields.Quote(value)} could be a value or its size. "
                    + "If it is a size, call the column \"valueSize\"; if not, add one."
            )
        : Math.Min(Encoding.UTF8.GetByteCount(value), 16 * Core.Size.MiB);

    private void Name(int column, string name)
    {
        void Take(ref int place) =>
            place =
                place < 0
                    ? column
                    : throw new FormatException(
                        $"The column {TraceFields.Quote(name)} means the same as column {place + 1}. "
                            + "Remove or rename one."
                    );
        switch (TraceFields.Plain(name))
        {
            case "op"
            or "operation"
            or "optype"
            or "operationtype"
            or "type"
            or "kind"
            or "command"
            or "cmd"
            or "action"
            or "verb"
            or "method":
                Take(ref _call);
                break;
            case "key" or "rowkey" or "keyname" or "keyid" or "anonymizedkey":
                Take(ref _key);
                break;
            case "keysize" or "keybytes" or "keylength" or "keylen" or "keysizebytes":
                Take(ref _keySize);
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
                Take(ref _valueSize);
                break;
            case "scanlength" or "scanlen" or "scansize" or "scancount" or "rows" or "limit" or "count":
                Take(ref _scanLength);
                break;
            case "size" or "length" or "len" when _amount >= 0:
                // Side by side, the size is the value's and the length is the scan's.
                bool isSize = TraceFields.Plain(name) == "size";
                _valueSize = isSize ? column : _amount;
                _scanLength = isSize ? _amount : column;
                _amount = -1;
                break;
            case "size" or "length" or "len":
                _amount = column;
                break;
            case "value" or "val":
                Take(ref _value);
                break;
            case var other
                when other.Contains("size", StringComparison.Ordinal)
                    || other.Contains("length", StringComparison.Ordinal):
                throw new FormatException(
                    $"The column {TraceFields.Quote(name)} is not known. "
                        + "Call it keySize, valueSize or scanLength, or remove it."
                );
            default:
                break;
        }
    }
}
