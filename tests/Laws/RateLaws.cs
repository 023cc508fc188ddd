using IndexSim.Devices;
using IndexSim.Host;
using IndexSim.Workloads;

namespace IndexSim.Tests.Laws;

/// <summary>
/// Laws about rates. They allow for the work that is under way at either end of a run, and are asked only of a timed
/// run that <see cref="IsLongEnough"/>. Counts and times here are the miniature's.
/// </summary>
internal sealed class RateLaws(CaseResult result)
{
    private readonly CaseSpec _spec = result.Case.Spec;
    private readonly WorkloadSettings _workload = result
        .Case.Spec.Phases.Single(phase => phase.Name == result.Phase.Phase)
        .Workload;

    public bool IsLongEnough =>
        result["elapsed"] > 0 && result["throughput"] is not null && Operations >= Math.Max(1000, 30 * Clients);

    private int Writers => (_workload as MixSettings)?.Writers ?? 0;

    private int Clients => _workload.Clients + Writers;

    private double Operations => (result["operationCount"] ?? 0) / _spec.Scale.Factor;

    private double Seconds => result.Metric("elapsed") / _spec.Scale.Factor;

    private double Throughput => result.Metric("throughput");

    public IEnumerable<string> LittlesLawHoldsInAClosedLoop()
    {
        double? inFlight = Throughput * result["latencyMean"];
        double? atTheEnds = Clients * result["latencyMax"] / Seconds;
        if (_workload.Rate is null && inFlight is { } mean && Math.Abs(mean - Clients) > (0.05 * Clients) + atTheEnds)
        {
            yield return $"throughput times mean latency is {mean}, with {Clients} clients";
        }
    }

    public IEnumerable<string> AnOpenLoopThatIsOkKeepsItsRate()
    {
        if (_workload.Rate is not { } rate || Writers > 0 || result.Phase.Status != Status.Ok)
        {
            yield break;
        }

        bool hasNoLongWait = (result["latencyMax"] ?? 0) < 0.05 * Seconds;
        if (Throughput < rate / 2 || (hasNoLongWait && Math.Abs((Throughput / rate) - 1) > 0.2))
        {
            yield return $"throughput is {Throughput} at a rate of {rate}";
        }
    }

    public IEnumerable<string> BandwidthIsWithinTheDatasheet()
    {
        // A drive's write buffer and the jobs in progress can hold this much.
        const double Buffered = 8 * Size.MiB;
        (double? reads, double? writes) = _spec.Device switch
        {
            { LogDevice: not null } => (null, null),
            FlashSettings flash => (flash.SequentialRead, flash.SequentialWrite),
            DiskSettings disk => (disk.SequentialRead, disk.SequentialWrite ?? disk.SequentialRead),
            CloudVolumeSettings volume => (volume.Throughput, volume.Throughput),
            _ => ((double?)null, (double?)null),
        };
        return
        [
            .. Within("bytesReadPerOp", reads * 1.1, Buffered),
            .. Within("bytesWrittenPerOp", writes * 1.1, Buffered),
        ];
    }

    // A miniature has fewer and shorter background requests than the real system, so only a full-size run is judged.
    public IEnumerable<string> ReadsAreWithinTheDatasheet()
    {
        double? iops = _spec.Device switch
        {
            FlashSettings flash => flash.RandomReadIops,
            CloudVolumeSettings volume => volume.Iops,
            _ => null,
        };
        double queued = 500 + (20 * Clients);
        return _spec.Scale.Factor == 1 ? Within("deviceReadsPerOp", iops * 1.15, queued) : [];
    }

    private IEnumerable<string> Within(string perOperation, double? mostPerSecond, double unfinished)
    {
        double? total = result[perOperation] * Operations;
        double? most = mostPerSecond * _spec.Device.Array.Count * Seconds;
        return total - unfinished > most ? [$"{perOperation} comes to {total}, and the device can do {most}"] : [];
    }
}
