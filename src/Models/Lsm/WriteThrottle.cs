using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm;

/// <summary>Slows and stops writes to one tree when flushes or compactions fall behind, by RocksDB's rules.</summary>
internal sealed class WriteThrottle(LsmSettings settings, LsmMiniature miniature)
{
    // RocksDB's kIncSlowdownRatio, in column_family.cc: what the slowed rate is multiplied by while debt grows.
    private const double Tighten = 0.8;

    // Its kNearStopSlowdownRatio.
    private const double TightenNearStop = 0.6;

    // Its kDelayRecoverSlowdownRatio, for when a slowdown ends.
    private const double Recover = 1.4;

    // Its kMinWriteRate.
    private const double LeastRate = 16 * Size.KiB;

    private readonly ScaledBytes _debtSlowdown = miniature.DebtSlowdown;
    private readonly ScaledBytes _debtStop = miniature.DebtStop;
    private double _slowRate = settings.SlowWriteRate;
    private ScaledBytes _lastDebt;

    /// <summary>Key and value bytes a second: infinite when all is well, and 0 in a stop.</summary>
    public double Limit { get; private set; } = double.PositiveInfinity;

    /// <summary>Whether compactions have fallen far enough behind to be given every thread.</summary>
    public bool IsUnderPressure { get; private set; }

    private bool IsSlowed => Limit > 0 && double.IsFinite(Limit);

    public void Update(int sealedMemtables, int flushedFiles, ScaledBytes debt)
    {
        bool isOnLastMemtable = settings.Memtables > 3 && sealedMemtables >= settings.Memtables - 1;
        if (sealedMemtables >= settings.Memtables || flushedFiles >= settings.L0Stop || debt >= _debtStop)
        {
            Limit = 0;
        }
        else if (flushedFiles >= settings.L0Slowdown || debt >= _debtSlowdown || isOnLastMemtable)
        {
            _slowRate = Math.Clamp(_slowRate * RateChange(flushedFiles, debt), LeastRate, settings.SlowWriteRate);
            Limit = _slowRate;
        }
        else
        {
            if (IsSlowed)
            {
                _slowRate = Math.Min(_slowRate * Recover, settings.SlowWriteRate);
            }

            Limit = double.PositiveInfinity;
        }

        _lastDebt = debt;
        IsUnderPressure = double.IsFinite(Limit) || IsNearingSlowdown(flushedFiles, debt);
    }

    // RocksDB's GetL0ThresholdSpeedupCompaction, and a quarter of the debt's limit. With no limit, any debt counts.
    private bool IsNearingSlowdown(int flushedFiles, ScaledBytes debt)
    {
        long trigger = settings.L0Trigger;
        long files = Math.Min(2 * trigger, trigger + ((settings.L0Slowdown - trigger) / 4));
        return flushedFiles >= files || settings.DebtSlowdown == 0 || debt >= _debtSlowdown / 4;
    }

    private double RateChange(int flushedFiles, ScaledBytes debt)
    {
        if (!IsSlowed || !settings.AutoCompaction)
        {
            return 1;
        }

        if (flushedFiles >= settings.L0Stop - 2 || IsNearDebtStop(debt))
        {
            return TightenNearStop;
        }

        // A policy that reports no debt is slowed only near the stop, so it often reaches the stop.
        if (_lastDebt == ScaledBytes.Zero)
        {
            return 1;
        }

        return debt >= _lastDebt ? Tighten : 1 / Tighten;
    }

    // Three quarters of the way from the slowdown to the stop.
    private bool IsNearDebtStop(ScaledBytes debt) =>
        debt - _debtSlowdown > ((_debtStop - _debtSlowdown) / 4).Truncate() * 3;
}
