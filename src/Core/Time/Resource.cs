namespace IndexSim.Core;

/// <summary>
/// Something that can be the bottleneck. Its utilisation is its busy time over elapsed time and servers.
/// </summary>
public class Resource(string name, int servers = 1)
{
    public string Name => name;

    public int Servers => servers;

    public Duration Busy { get; set; }
}
