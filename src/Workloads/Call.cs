namespace IndexSim.Workloads;

internal enum Call
{
    Get,
    GetAbsent,
    Put,
    Update,
    ReadModifyWrite,
    Insert,
    Delete,
    Scan,
}
