using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;

namespace IndexSim.Studies.Teaching;

/// <summary>Gathers what formulas are set beside, from a case's last phase and the probes that followed it.</summary>
internal static class ProbeFigures
{
    /// <summary>
    /// The scenario's own figure wins, with two exceptions. Only long scans show the cost of a merge, and the formulas
    /// for read amplification are about gets alone.
    /// </summary>
    public static Dictionary<string, double> Combine(PhaseResult own, IReadOnlyList<PhaseResult> probes)
    {
        Dictionary<string, double> figures = [];
        foreach (PhaseResult phase in probes.Prepend(own))
        {
            foreach ((string name, double value) in phase.Metrics.Concat(PerCall(phase)))
            {
                if (!figures.ContainsKey(name) || IsMergeCost(name))
                {
                    figures[name] = value;
                }
            }
        }

        if (probes.Prepend(own).FirstOrDefault(ReadsOnlyByGets)?[Metric.ReadAmp] is { } readAmp)
        {
            figures[Metric.ReadAmp.Name] = readAmp;
        }

        return figures;
    }

    /// <summary>Whether a phase has gets, and neither scans nor gets of absent keys.</summary>
    public static bool ReadsOnlyByGets(PhaseResult phase)
    {
        bool Has(string kind) => phase[Metric.ReadsPerOp.OfKind(kind)] is not null;
        return Has("get") && !Has("scan") && !Has("getAbsent");
    }

    private static bool IsMergeCost(string name) => name.StartsWith(Metric.MergePrefix, StringComparison.Ordinal);

    private static Dictionary<string, double> PerCall(PhaseResult phase)
    {
        Dictionary<string, double> figures = [];
        void Add(Metric metric, double? value)
        {
            if (value is { } number && double.IsFinite(number))
            {
                figures[metric.Name] = number;
            }
        }

        double seekByLevel = Metric.SeekComparisonsByLevel.In(phase.Metrics).Values.Sum();
        double? scan = phase[Metric.ComparisonsPerOp.OfKind("scan")];
        Add(FormulaMetrics.SeekComparisons, seekByLevel > 0 ? seekByLevel : scan);

        double? putShare = phase[Metric.ShareOfOperations["put"]];
        double? WithBackground(Metric foreground, Metric background) =>
            phase[foreground.OfKind("put")] + (phase[background] / putShare);
        Add(
            FormulaMetrics.InsertComparisons,
            WithBackground(Metric.ComparisonsPerOp, Metric.BackgroundComparisonsPerOp)
        );
        Add(FormulaMetrics.InsertPageIos, WithBackground(Metric.ReadsPerOp, Metric.PageWritesPerOp));

        IReadOnlyDictionary<string, double> written = Metric.WrittenPerOp.In(phase.Metrics);
        double WrittenFor(Cause cause) => written.GetValueOrDefault(Names.Camel(cause.ToString()));
        double toDataFiles = written.Values.Sum() - WrittenFor(Cause.Wal) - WrittenFor(Cause.Binlog);
        Add(FormulaMetrics.InsertBytesMoved, (toDataFiles + phase[Metric.BackgroundBytesReadPerOp]) / putShare);
        return figures;
    }
}
