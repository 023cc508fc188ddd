using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Tuning;

/// <summary>
/// What a load would cost over the period if hardware came in any size: the cores that it keeps busy, the memory that
/// it holds, and as much of the drives as it uses up in space, wear or time.
/// </summary>
internal sealed class UsageCost(Scenario point, IReadOnlyList<string> deviceParts)
{
    public double? Of(CaseSpec spec, PhaseResult phase)
    {
        if (phase.Metrics.Count == 0)
        {
            return null;
        }

        Requirements needs = point.Requirements;
        double bySpace = phase[Metric.FullnessPeak] / needs.MaxFull ?? 0;
        double byWear = needs.Period / Duration.Year / DriveLife.WhenNew(phase) ?? 0;
        double byTime = deviceParts.Max(part => phase[Metric.Utilisation[part]]) ?? 0;
        double? devices = spec.DeviceCost(needs.Period) * Math.Max(bySpace, Math.Max(byWear, byTime));

        double cores = spec.Host.Cores * phase[Metric.Utilisation["cpu"]] ?? 0;
        double memory = MemoryLimit.Needed(spec, phase) + (phase[Metric.OsCacheMemory] ?? 0);
        Prices prices = point.Prices;
        return prices.Server + (prices.Core * cores) + (prices.MemoryPerGiB * memory / Size.GiB) + devices;
    }
}
