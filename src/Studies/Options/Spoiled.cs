namespace IndexSim.Studies.Options;

/// <summary>The figures that go wrong together when a mechanism of an engine is left out.</summary>
internal static class Spoiled
{
    public const string Speed = "throughput and the latencies";
    public const string Cpu = "CPU time, throughput and the latencies";
    public const string Reads = "readsPerOp, readAmp and throughput";
    public const string Writes = "writeAmp, bytesWrittenPerOp and throughput";
    public const string Log = "walAmp, bytesWrittenPerOp and throughput";
    public const string Stalls = "throughput, stallShare and the latencies";
    public const string Tree = "writeAmp, spaceAmp, readsPerOp and throughput";
}
