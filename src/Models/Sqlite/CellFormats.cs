using System.Numerics;
using IndexSim.Core;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Sqlite;

/// <summary>
/// The schema that a workload's indexes become. A table has a column for its key, one for each indexed field and one
/// for the rest of the value, and all but a rowid are blobs. A record is a byte for the length of its header, the type
/// of each column, and then the columns.
/// </summary>
internal sealed class CellFormats(StoreContext context, SqliteSettings settings)
{
    private const int HeaderLength = 1;
    private const int IntegerType = 1;

    private readonly SqliteMiniature _miniature = new(context);

    // Those of the table that was opened last, whose indexes follow it.
    private Fields _fields = new();

    public CellFormat Of(IndexSpec spec)
    {
        if (spec.IsSecondary)
        {
            int fieldSize = spec.KeySize - spec.PrimaryKeySize;
            _fields.Bytes += fieldSize;
            _fields.Types += BlobType(fieldSize);
            return Index(fieldSize, spec.PrimaryKeySize);
        }

        // A column that is the rowid has a type in the record, and no bytes.
        return settings.WithoutRowid
            ? new CellFormat(settings.PageSize, Row(Blob(spec.KeySize)))
            : new CellFormat(settings.PageSize, Row(IntegerType), RowidOf);
    }

    /// <summary>The rows of a table whose key is a column beside the rowid.</summary>
    public CellFormat KeyedRows(int keySize) => new(settings.PageSize, Row(Blob(keySize)), RowidOf);

    /// <summary>An index, whose entries end with their row's rowid or, if it has none, its primary key.</summary>
    public CellFormat Index(int fieldSize, int primaryKeySize)
    {
        int field = HeaderLength + Blob(fieldSize);
        return new CellFormat(settings.PageSize, (key, entry) =>
        {
            int row = settings.WithoutRowid ? Blob(primaryKeySize) : IntegerType + IntegerSize(RowidIn(key, entry));
            int covered = entry.Length > 0 ? Blob(entry.Length) : 0;
            return field + row + covered;
        });
    }

    private static int BlobType(int length) => CellFormat.VarintSize((2L * length) + 12);

    private static int Blob(int length) => BlobType(length) + length;

    // In a record, a signed integer takes 1, 2, 3, 4, 6 or 8 B. Zero and one are types of their own.
    private static int IntegerSize(long value)
    {
        if (value <= 1)
        {
            return 0;
        }

        int bytes = 1 + ((BitOperations.Log2((ulong)value) + 1) / 8);
        return bytes <= 4 ? bytes : (int)Size.RoundUp(bytes, 2);
    }

    private Func<long, Entry, int> Row(int keyColumn)
    {
        Fields fields = _fields = new Fields();
        return (_, entry) =>
        {
            int types = fields.Types + BlobType(Math.Max(0, entry.Length - fields.Bytes));
            return HeaderLength + keyColumn + types + entry.Length;
        };
    }

    private long RowidOf(long key) => Rowid((long)_miniature.AtFullSize(Key.SlotOf(key)));

    // A secondary index is not told which row an entry belongs to, so it takes any.
    private long RowidIn(long key, Entry entry) =>
        entry.Kind == EntryKind.Reference
            ? RowidOf(Key.At(entry.Tag))
            : Rowid(Hash.Below(Hash.Mix((ulong)key), context.Data.Rows));

    private long Rowid(long row) => settings.RowidSize is { } size ? 1L << (7 * (size - 1)) : row;

    /// <summary>What a table's indexed columns take of its values, and of its records' headers.</summary>
    private sealed class Fields
    {
        public int Bytes { get; set; }

        public int Types { get; set; }
    }
}
