using IndexSim.Core;
using IndexSim.Core.Metrics;
using static IndexSim.Core.Formula;

namespace IndexSim.Models.Hashing.Gdbm;

/// <summary>The textbook costs of a hash table whose buckets only point to its records.</summary>
internal sealed class GdbmFormulas(FormulaContext context, GdbmSettings settings)
{
    private readonly int _block = settings.BlockSize;
    private readonly double _row = context.Row;

    // A bucket splits when it is full, so it is ln 2 full on average.
    private readonly double _slot = settings.BlockSize / (settings.SlotsPerBucket * Math.Log(2));

    public IEnumerable<Formula> All()
    {
        double misses = Math.Max(0, 1 - (context.Cache / (context.Data.Rows * _slot)));
        return
        [
            new(
                ReadAmp,
                "1 + uncached share of buckets x block / row",
                Text($"1 + {misses} x {_block} / {_row}"),
                1 + (misses * _block / _row),
                context[Metric.ReadAmp],
                "The formula takes keys as uniform. The cache holds buckets, and only the last record read from each."
            ),
            new(
                WriteAmp,
                "1 + block / row",
                Text($"1 + {_block} / {_row}"),
                1 + (_block / _row),
                context[Metric.WriteAmp],
                "Every write goes at once to the record and to its bucket. A split also writes the whole directory."
            ),
            new(
                SpaceAmp,
                "1 + bucket bytes for a row / row",
                Text($"1 + {_slot} / {_row}"),
                1 + (_slot / _row),
                context[Metric.SpaceAmp],
                "Records are cut from blocks. Each bucket has some that are partly used, and remainders are lost."
            ),
            new(
                CacheAmp,
                "bucket bytes for a row / row",
                Text($"{_slot} / {_row}"),
                _slot / _row,
                context[Metric.CacheAmp],
                "Buckets fill and split together, so their fill swings around ln 2 as the table doubles."
            ),
        ];
    }
}
