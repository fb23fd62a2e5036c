// Multiplies and factors large, small and sparse matrices with Eigen.
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/Geometry>
#include <Eigen/LU>
#include <Eigen/SparseCore>
#include <cstdio>
#include <vector>

using namespace Eigen;

static MatrixXd makeMatrix(int Size) {
  return MatrixXd::NullaryExpr(Size, Size, [](Index Row, Index Column) {
    return (Row * 31 + Column * 17) % 23 / 23.0 + (Row == Column) * 9;
  });
}

int main() {
  MatrixXd A = makeMatrix(200);
  double Solved = 0;
  for (int Round = 0; Round < 40; ++Round) {
    MatrixXd Square = A.transpose() * A;
    Solved += Square.llt().solve(A.col(Round)).sum() +
              A.partialPivLu().solve(Square.col(Round)).sum();
    A(Round, Round) += 1;
  }
  printf("dense  %.6g\n", Solved);

  Matrix4f Step = Affine3f(Translation3f(0.5f, 0, 0.25f) *
                           Quaternionf(0.9f, 0.1f, 0.3f, 0.2f).normalized())
                      .matrix();
  Vector4f Total = Vector4f::Zero();
  for (int Round = 0; Round < 200000; ++Round) {
    Matrix4f Pose = Matrix4f::Identity();
    for (int Joint = 0; Joint < 8 + Round % 8; ++Joint)
      Pose = Pose * Step;
    Total += (Pose.inverse() * Vector4f(1, 2, Round % 5, 1)).normalized();
  }
  printf("small  %.4g\n", Total.sum());

  const int Side = 100, Cells = Side * Side;
  std::vector<Triplet<double>> Entries;
  for (int Cell = 0; Cell < Cells; ++Cell)
    for (int Near : {Cell - Side, Cell - 1, Cell, Cell + 1, Cell + Side})
      if (Near >= 0 && Near < Cells)
        Entries.emplace_back(Cell, Near, Near == Cell ? 4.5 : -1);
  SparseMatrix<double> Grid(Cells, Cells);
  Grid.setFromTriplets(Entries.begin(), Entries.end());
  VectorXd Heat = VectorXd::LinSpaced(Cells, 0, 1);
  for (int Round = 0; Round < 1500; ++Round)
    Heat = (Grid * Heat).normalized();
  printf("sparse %.6g\n", Heat.dot(Grid * Heat));
}
