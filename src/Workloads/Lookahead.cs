using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Workloads.Keys;

namespace IndexSim.Workloads;

/// <summary>
/// Draws rows a batch ahead and tells the table of them, so that its index can prefetch what they will need. The rows
/// are those that drawing one at a time would give, provided that nothing else draws from the stream or adds rows.
/// </summary>
internal sealed class Lookahead(RowChooser rows, RandomStream random, Table table)
{
    /// <summary>Assumed: the index of a smaller table stays in the processor's cache.</summary>
    public const int FewestRows = 100_000;

    // Enough to keep the memory busy, and few enough that what is fetched is still cached when its turn comes.
    private const int Batch = 32;

    // After a batch that the index had no use for, this many rows are drawn one at a time.
    private const int Pause = 64 * Batch;

    private readonly (long Row, long ScatteredKey)[] _drawn = new (long, long)[Batch];
    private readonly UpcomingCall[] _calls = new UpcomingCall[Batch];
    private int _next = Batch;
    private int _jumps;
    private int _paused;

    /// <param name="reads">Guesses whether the call so many places after this one will look its row up.</param>
    public long Next(Func<int, bool> reads)
    {
        if (_next == Batch && _paused > 0)
        {
            _paused--;
            return rows.Next();
        }

        if (_next == Batch || _jumps != random.Jumps)
        {
            DrawBatch(reads);
        }

        (long row, table.Steps.ScatteredKey) = _drawn[_next];
        table.Steps.IsScattered = rows.Scatters;
        _next++;
        return row;
    }

    private void DrawBatch(Func<int, bool> reads)
    {
        for (int i = 0; i < Batch; i++)
        {
            long row = rows.Next();
            _drawn[i] = (row, table.Steps.ScatteredKey);
            _calls[i] = new UpcomingCall(table.Keys.KeyOf(row), reads(i));
        }

        _paused = table.Expect(_calls) ? 0 : Pause;
        _next = 0;
        _jumps = random.Jumps;
    }
}
