using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>Slows and stops writes to one tree when flushes or compactions fall behind, by RocksDB's rules.</summary>
internal sealed class WriteThrottle(LsmSettings settings, Scale scale)
{
    // From RocksDB's column_family.cc: how the slowed rate moves as debt grows, near a stop, and when the slowdown
    // ends.
    private const double Tighten = 0.8;
    private const double TightenNearStop = 0.6;
    private const double Recover = 1.4;
    private const double LeastRate = 16 * Size.KiB;

    private readonly long _debtSlowdown =
        settings.DebtSlowdown == 0 ? long.MaxValue : scale.Shrink(settings.DebtSlowdown);
    private readonly long _debtStop = settings.DebtStop == 0 ? long.MaxValue : scale.Shrink(settings.DebtStop);
    private double _slowRate = settings.SlowWriteRate;
    private long _lastDebt;

    public double Limit { get; private set; } = double.PositiveInfinity;

    public void Update(int sealedMemtables, int flushedFiles, long debt)
    {
        bool wasStopped = Limit == 0;
        bool wasSlowed = Limit > 0 && double.IsFinite(Limit);
        if (sealedMemtables >= settings.Memtables || flushedFiles >= settings.L0Stop || debt >= _debtStop)
        {
            Limit = 0;
        }
        else if (
            flushedFiles >= settings.L0Slowdown
            || debt >= _debtSlowdown
            || (settings.Memtables > 3 && sealedMemtables >= settings.Memtables - 1)
        )
        {
            bool isNearStop =
                wasStopped
                || flushedFiles >= settings.L0Stop - 2
                || debt - _debtSlowdown > (_debtStop - _debtSlowdown) / 4 * 3;
            double change =
                !wasSlowed ? 1
                : isNearStop ? TightenNearStop
                : debt >= _lastDebt ? Tighten
                : 1 / Tighten;
            Limit = _slowRate = Math.Clamp(_slowRate * change, LeastRate, settings.SlowWriteRate);
        }
        else
        {
            Limit = double.PositiveInfinity;
            _slowRate = wasSlowed ? Math.Min(_slowRate * Recover, settings.SlowWriteRate) : _slowRate;
        }

        _lastDebt = debt;
    }
}
