using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Benches;
using IndexSim.Studies.Teaching;

namespace IndexSim.Studies;

/// <summary>
/// The five-minute rule (Gray and Putzolu, 1987): a page that is read more often than once in <see cref="Seconds"/> is
/// cheaper to keep in RAM than to fetch.
/// </summary>
/// <param name="PageSize">Bytes in a page.</param>
/// <param name="Iops">The device's random reads of a page each second.</param>
/// <param name="DevicePrice">The device's price.</param>
/// <param name="RamPrice">The price of a GiB of RAM.</param>
public sealed record BreakEven(long PageSize, double Iops, double DevicePrice, double RamPrice)
{
    /// <summary>
    /// The published examples for what was then the usual device, oldest first, each with the interval that its authors
    /// gave. They turn from disk to flash in 2007, so see <see cref="Era.All"/> for the history of either.
    /// </summary>
    public static IReadOnlyList<(string Source, BreakEven Rule, string Published)> Eras =>
        [
            .. from era in Era.All
            where era.Published is not null && era.Rule.Seconds < TimeSpan.SecondsPerHour
            select (era.Source, era.Rule, era.Published!),
        ];

    public double PagesPerGiB => (double)Size.GiB / PageSize;

    public double Seconds => PagesPerGiB / Iops * (DevicePrice / RamPrice);

    /// <summary>The reads a second of a case's device model, at a page size.</summary>
    public static double IopsOf(CaseSpec spec, long pageSize) => Math.Round(ReadBench.Rate(spec, (int)pageSize));

    /// <summary>The rule at page sizes from 1 KiB to 1 MiB and at its own, from the smallest up.</summary>
    /// <param name="spec">A case whose device gives the IOPS at each size. Without one, they stay as they are.</param>
    public IReadOnlyList<BreakEven> AtPageSizes(CaseSpec? spec = null)
    {
        SortedSet<long> sizes = [PageSize];
        for (long size = Size.KiB; size <= Size.MiB; size *= 4)
        {
            sizes.Add(size);
        }

        return
        [
            .. sizes.Select(size => this with { PageSize = size, Iops = spec is null ? Iops : IopsOf(spec, size) }),
        ];
    }
}
