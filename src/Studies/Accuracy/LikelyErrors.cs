using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Stores;
using IndexSim.Host;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Accuracy;

/// <summary>
/// Says how far a case's headline figures may be from the real engine's. It joins three independent errors: the
/// model's, from its track record, the miniature's, and the chance of one run.
/// </summary>
internal sealed class LikelyErrors(Case one)
{
    // The presets whose counts were compared with a real engine's in a few fixed cases, but in no hunt.
    private static readonly string[] CheckedByCases = ["berkeleydb-hash", "gdbm", "leveldb", "myrocks", "wiredtiger"];

    private readonly TrackRecord _record = TrackRecord.Bundled;
    private readonly Component _engine = one.EngineType!;
    private readonly CaseSpec _spec = one.Spec;

    public static IReadOnlyList<Metric> Headline { get; } =
    [
        Metric.Throughput,
        Metric.LatencyP50,
        Metric.LatencyP99,
        Metric.CpuPerOp,
        Metric.ReadsPerOp,
        Metric.BytesWrittenPerOp,
        Metric.WriteAmp,
        Metric.SpaceAmp,
        Metric.LifeYears,
    ];

    private bool IsPreset => _engine.Model is not null;

    public PhaseResult AddTo(PhaseResult phase)
    {
        if (phase.Metrics.Count == 0)
        {
            return phase;
        }

        OrderedDictionary<string, double> errors = [];
        foreach (Metric metric in Headline.Where(metric => phase[metric] > 0))
        {
            double chance = (metric.In(phase.Confidence) ?? 0) / phase[metric]!.Value;
            errors[metric.Name] = double.Hypot(double.Hypot(OfModel(phase, metric), OfScale(phase, metric)), chance);
        }

        return phase with
        {
            LikelyErrors = errors,
            Unchecked = WhatIsUnchecked(),
        };
    }

    /// <summary>The model's own part of the error. A general model stands for no engine, and has none.</summary>
    public double OfModel(PhaseResult phase, Metric metric)
    {
        if (!IsPreset || IsGiven(phase, metric))
        {
            return 0;
        }

        LimitKind? limit = LimitKinds.Of(phase);
        double Recorded(Metric recorded, LimitKind? kind = null) => _record.Error(_engine.Name, recorded, kind);
        if (metric == Metric.Throughput || metric == Metric.LatencyP50)
        {
            return limit == LimitKind.Cpu ? Recorded(Metric.CpuPerOp) : Recorded(metric, LimitKinds.Of(phase, metric));
        }

        if (metric == Metric.LatencyP99)
        {
            return Math.Max(Recorded(metric, limit), limit == LimitKind.Cpu ? Recorded(Metric.CpuPerOp) : 0);
        }

        // The hunts judge all the bytes that are written together.
        return Recorded(metric == Metric.WriteAmp || metric == Metric.LifeYears ? Metric.BytesWrittenPerOp : metric);
    }

    private double OfScale(PhaseResult phase, Metric metric)
    {
        if (_spec.Scale == Scale.Full || IsGiven(phase, metric))
        {
            return 0;
        }

        double usual = ScaleChoice.Error(_spec);
        return metric == Metric.LatencyP99 ? Math.Max(usual, MiniatureAccuracy.TailError) : usual;
    }

    // A rate of arrivals that is sustained is the scenario's own figure.
    private bool IsGiven(PhaseResult phase, Metric metric) =>
        metric == Metric.Throughput
        && phase.Status == Status.Ok
        && _spec.Phases.FirstOrDefault(spec => spec.Name == phase.Phase)?.Workload.Rate is not null;

    private string? WhatIsUnchecked()
    {
        const string Widest = "the widest that were measured on any other, and its own may be wider still.";
        string name = _engine.Name;
        if (!IsPreset)
        {
            return "A general model stands for no real engine, so its errors are only those of scale and chance.";
        }

        if (_record.Has(name, Metric.ReadsPerOp))
        {
            bool lacksTimes = _spec.Mode == RunMode.Timed && !_record.Has(name, Metric.Throughput);
            return lacksTimes ? $"No real engine has checked the times of {name}. Their errors are {Widest}" : null;
        }

        return CheckedByCases.Contains(name)
            ? $"A real engine has checked only a few counts of {name}, and no times. Its errors are {Widest}"
            : $"No real engine has checked the preset {name}. Its errors are {Widest}";
    }
}
