namespace IndexSim.Core.Devices;

/// <summary>The path from a cloud instance to all of its network volumes, which has limits of its own.</summary>
/// <param name="iops">The most requests a second, or null for no limit.</param>
/// <param name="throughput">The most bytes a second, or null for no limit.</param>
public sealed class VolumeLink(double? iops, double? throughput)
{
    private readonly ServerPool _iops = new("instanceIops");
    private readonly ServerPool _bandwidth = new("instanceBandwidth");

    /// <summary>The limits that it has.</summary>
    public IEnumerable<Resource> Resources =>
        new[] { iops is null ? null : _iops, throughput is null ? null : _bandwidth }.OfType<Resource>();

    /// <summary>Queues so many requests of so many bytes in all, and returns when they may start.</summary>
    public Duration Admit(Duration now, long requests, long bytes)
    {
        Duration start = Duration.Max(_iops.StartFor(now), _bandwidth.StartFor(now));
        _iops.Serve(now, Duration.FromSeconds(requests / iops ?? 0));
        _bandwidth.Serve(now, Duration.FromSeconds(bytes / throughput ?? 0));
        return start;
    }
}
