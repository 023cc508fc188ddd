using IndexSim.Core;

namespace IndexSim.Models.Postgres;

/// <summary>
/// What one of PostgreSQL's codecs leaves of one table's or index's bytes. Values are taken to be like db_bench's: in
/// pieces, of which a share is fresh and the rest repeats it. Primary keys are taken to be counters, and indexed fields
/// to be random.
/// </summary>
internal sealed class Compressor
{
    private const int PieceSize = 100;

    // PGLZ_strategy_default's min_comp_rate.
    private const double PglzLeastSaving = 0.25;

    // Random keys that are neighbours in an index of any useful size start alike.
    private const int SharedKeyBytes = 2;

    private readonly Steps _steps;
    private readonly PostgresCodec _codec;
    private readonly Remains _remains;
    private readonly double _freshShare;
    private readonly bool _hasRepeats;

    public Compressor(PostgresCodec codec, IndexSpec spec, StoreContext context)
    {
        _steps = context.Steps;
        _codec = codec;
        _remains = Remains.Of(codec);
        DataSettings data = context.Data;
        _freshShare = spec.CompressesTo
            ?? (codec == PostgresCodec.Pglz ? data.CompressesTo : data.ShareLeftBy(codec.Nearest()));

        // A benchmark's own share has the tokens in it.
        _hasRepeats = _freshShare < 1 && spec.CompressesTo is null;
    }

    public bool IsOn => _codec != PostgresCodec.None;

    /// <summary>What is left of some values that have these bytes in all.</summary>
    public double OfValues(int bytes, int count = 1)
    {
        double repeats = _hasRepeats && count > 0 ? count * Math.Ceiling((double)bytes / count / PieceSize) : 0;
        return (bytes * _freshShare * _remains.FreshByte) + (repeats * _remains.Repeat);
    }

    /// <summary>What is left of tuples' line pointers, headers, keys and indexed fields.</summary>
    public double OfTuples(int count, int indexedBytes) => count * (_remains.Tuple + OfRandom(indexedBytes));

    /// <summary>What is left of an index's entries, beside the bytes of their keys that are random.</summary>
    public double OfEntries(int count) => count * _remains.Entry;

    public double OfSortedFields(int count, int size) => count * OfRandom(Math.Max(0, size - SharedKeyBytes));

    public double OfRandom(int bytes) => bytes * _remains.FreshByte;

    /// <summary>The bytes that are stored, given those that the codec would leave.</summary>
    public int Keep(int rawBytes, double compressedBytes)
    {
        double most = _codec == PostgresCodec.Pglz ? (1 - PglzLeastSaving) * rawBytes : rawBytes;
        return IsOn && compressedBytes < most ? (int)compressedBytes : rawBytes;
    }

    public void ChargeCompression(int rawBytes) => _steps.Compress(_codec.Nearest(), rawBytes);

    public void ChargeDecompression(int rawBytes) => _steps.Decompress(_codec.Nearest(), rawBytes);

    /// <summary>
    /// The bytes that a codec leaves of each thing. They were measured on PostgreSQL 15.18, by logging tables with
    /// values of 32 B to 1,000 B and their indexes. pglz spends a bit on marking each fresh byte.
    /// </summary>
    private readonly record struct Remains(double FreshByte, double Repeat, double Tuple, double Entry)
    {
        public static Remains Of(PostgresCodec codec) =>
            codec switch
            {
                PostgresCodec.Pglz => new(FreshByte: 1.125, Repeat: 3.5, Tuple: 19, Entry: 11.5),
                PostgresCodec.Lz4 => new(FreshByte: 1, Repeat: 5, Tuple: 23, Entry: 12.5),
                _ => new(FreshByte: 1, Repeat: 2.5, Tuple: 13, Entry: 7.5),
            };
    }
}
