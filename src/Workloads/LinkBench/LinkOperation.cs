namespace IndexSim.Workloads.LinkBench;

internal enum LinkOperation
{
    GetLinksList,
    GetNode,
    AddLink,
    UpdateLink,
    UpdateNode,
    CountLink,
    DeleteLink,
    AddNode,
    DeleteNode,
    MultigetLink,
}
