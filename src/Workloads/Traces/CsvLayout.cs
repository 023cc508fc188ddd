using System.Text;

namespace IndexSim.Workloads.Traces;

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
    }

    public bool HasHeader { get; }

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
            ScanLength = call == Call.Scan ? TraceFields.ReadScanLength(FieldOrAmount(fields, _scanLength)) : null,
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
                Assign(ref _call, column, name);
                break;
            case "key" or "rowkey" or "keyname" or "keyid" or "anonymizedkey":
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
            case "scanlength" or "scanlen" or "scansize" or "scancount" or "rows" or "limit" or "count":
                Assign(ref _scanLength, column, name);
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

                break;
        }
    }
}
